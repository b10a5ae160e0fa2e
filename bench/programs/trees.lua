-- Keeps a forest of labelled trees, and replaces one at random again and again.
math.randomseed(tonumber(os.getenv("SEED") or "1"))

local function grow(depth, label)
    local node = { label = label }
    if depth > 0 then
        for i = 1, math.random(1, 4) do
            node[i] = grow(depth - 1, label .. "/" .. math.random(1000))
        end
    end
    return node
end

local function weigh(node)
    local weight = #node.label
    for _, child in ipairs(node) do
        weight = weight + weigh(child)
    end
    return weight
end

local forest, total = {}, 0
for _ = 1, 1500 do
    local tree = grow(5, "root")
    forest[math.random(400)] = tree
    total = total + weigh(tree)
end
print(total)

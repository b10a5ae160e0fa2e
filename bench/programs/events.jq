# Generates events, sends them through their text form and summarises them by user.
($ENV.SEED // "1" | tonumber % 1000) as $seed
| [range(25000) | ((. * 7919 + $seed) % 100003) as $n
   | {id: ., user: "user-\($n % 2500)", path: "/items/\($n)/view", sizes: [range($n % 6)]}]
| map(tojson) | map(fromjson)
| group_by(.user)
| map({user: .[0].user, paths: (map(.path | split("/")[2]) | join(",")), sizes: (map(.sizes) | add)})
| [length, (map(.paths | length) | add), (map(.sizes | length) | add)]

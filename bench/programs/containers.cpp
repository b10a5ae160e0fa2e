// Input for the compiler: a few standard containers, instantiated and optimised.
#include <map>
#include <string>
#include <vector>

std::map<std::string, std::vector<int>> positions_of(const std::vector<std::string> &words)
{
    std::map<std::string, std::vector<int>> positions;
    int position = 0;
    for (const std::string &word : words)
        positions[word].push_back(position++);
    return positions;
}

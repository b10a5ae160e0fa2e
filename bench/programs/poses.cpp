// A sliding window of poses in a std::map, as a mapping robot keeps. The matrices are aligned as in
// a build for AVX-512, so every node comes from aligned new, yet this runs on any processor.
#define EIGEN_MAX_ALIGN_BYTES 64
#define EIGEN_MAX_STATIC_ALIGN_BYTES 64

#include <Eigen/Core>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <random>

int main()
{
    constexpr unsigned steps = 1500000, window = 20000, reach = 64;
    static_assert(alignof(Eigen::Matrix4d) == 64);
    const char *seed = std::getenv("SEED");
    std::minstd_rand random(seed ? std::strtoul(seed, nullptr, 10) : 1);

    Eigen::Matrix4d motion;
    motion << 0.6, -0.8, 0, 1, 0.8, 0.6, 0, 0, 0, 0, 1, 0.001, 0, 0, 0, 1;
    std::map<unsigned, Eigen::Matrix4d> poses{{0, Eigen::Matrix4d::Identity()}};
    for (unsigned step = 1; step < steps; step++) {
        poses.emplace_hint(poses.end(), step, poses.rbegin()->second * motion);
        if (poses.size() > window)
            poses.erase(poses.lower_bound(poses.begin()->first + random() % reach));
    }

    double height = 0;
    for (const auto &[step, pose] : poses)
        height += pose(2, 3);
    std::printf("%zu poses at a mean height of %.3f\n", poses.size(), height / window);
}

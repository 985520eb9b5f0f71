#include "base/machine.h"

#include <omp.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

#ifdef _WIN32
#define NOMINMAX 1
#include <windows.h>
#else
#include <unistd.h>
#endif

namespace thenar {
namespace {

constexpr double kUnlimited = 0x1p62, kMostCores = 1e6, kNearlyOne = 0.999;

// The folders of this process's control group and of those above it. Version 1 has a tree for each controller.
std::vector<std::string> control_groups(const std::string& controller) {
  std::vector<std::string> folders;
  std::ifstream listing("/proc/self/cgroup");
  std::string number, controllers, path;
  while (std::getline(listing, number, ':') && std::getline(listing, controllers, ':') && std::getline(listing, path)) {
    const bool is_version_2 = controllers.empty();
    if (!is_version_2 && ("," + controllers + ",").find("," + controller + ",") == std::string::npos) continue;
    const std::string root = "/sys/fs/cgroup/" + (is_version_2 ? "" : controller);
    path += '/';
    for (size_t slash = 0; slash < path.size(); slash = path.find('/', slash + 1))
      folders.push_back(root + path.substr(0, slash + 1));
  }
  return folders;
}

// A file with no limit holds "max" or -1.
double limit_in(const std::string& path, int place = 0) {
  std::ifstream file(path);
  double value = 0;
  for (int i = 0; i <= place; ++i) file >> value;
  return file && value > 0 ? value : kUnlimited;
}

double share_of_cores(double quota, double period) { return quota < kUnlimited ? quota / period : kUnlimited; }

int count_threads() {
  double cores = kUnlimited;
  for (const std::string& group : control_groups("cpu")) {
    const double by_version_2 = share_of_cores(limit_in(group + "cpu.max"), limit_in(group + "cpu.max", 1));
    const double by_version_1 =
        share_of_cores(limit_in(group + "cpu.cfs_quota_us"), limit_in(group + "cpu.cfs_period_us"));
    cores = std::min({cores, by_version_2, by_version_1});
  }
  // omp_get_max_threads() would also give what another library has set for itself.
  const char* asked = std::getenv("OMP_NUM_THREADS");
  if (asked && std::atoi(asked) > 0) cores = std::min<double>(cores, std::atoi(asked));
  return static_cast<int>(std::min(cores, kMostCores) + kNearlyOne);  // rounded up
}

double physical_memory() {
#ifdef _WIN32
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  return GlobalMemoryStatusEx(&status) ? status.ullTotalPhys : 0;
#else
  return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
#endif
}

uint64_t count_memory() {
  double bytes = physical_memory();
  for (const std::string& group : control_groups("memory"))
    bytes = std::min({bytes, limit_in(group + "memory.max"), limit_in(group + "memory.limit_in_bytes")});
  return static_cast<uint64_t>(bytes);
}

const int kMostThreads = count_threads();
const uint64_t kMemory = count_memory();

}  // namespace

int available_threads() { return std::min(omp_get_num_procs(), kMostThreads); }
uint64_t available_memory() { return kMemory; }

}  // namespace thenar

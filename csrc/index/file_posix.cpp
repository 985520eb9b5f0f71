#ifndef _WIN32
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <system_error>

#include "base/error.h"
#include "index/file.h"

namespace thenar {
namespace {

[[noreturn]] void fail(const std::string& path) {
  throw FileError(path + ": " + std::generic_category().message(errno));
}

}  // namespace

void make_private(const std::string& path) {
  if (chmod(path.c_str(), 0600)) fail(path);
}

File::File(const std::string& path, Mode mode) : path_(path) {
  const int flags[] = {O_RDONLY, O_RDWR | O_CREAT | O_NOFOLLOW, O_RDWR | O_CREAT | O_EXCL};
  handle_ = open(path.c_str(), flags[mode] | O_CLOEXEC, 0600);
  if (handle_ < 0) fail(path_);
}

File::~File() { close(handle_); }

uint64_t File::size() const {
  struct stat status;
  if (fstat(handle_, &status)) fail(path_);
  return status.st_size;
}

void File::read(uint64_t offset, void* bytes, size_t size) const {
  std::memset(bytes, 0, size);
  for (size_t done = 0; done < size;) {
    const ssize_t count = pread(handle_, static_cast<char*>(bytes) + done, size - done, offset + done);
    if (count == 0) return;
    if (count < 0 && errno != EINTR) fail(path_);
    done += count < 0 ? 0 : count;
  }
}

void File::write(uint64_t offset, const void* bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = pwrite(handle_, static_cast<const char*>(bytes) + done, size - done, offset + done);
    if (count < 0 && errno != EINTR) fail(path_);
    done += count < 0 ? 0 : count;
  }
}

void File::cut_off(uint64_t offset) {
  if (ftruncate(handle_, offset)) fail(path_);
}

void File::sync() {
  if (fsync(handle_)) fail(path_);
}

std::array<uint64_t, 2> File::identity() const {
  struct stat status;
  if (fstat(handle_, &status)) fail(path_);
  return {static_cast<uint64_t>(status.st_dev), static_cast<uint64_t>(status.st_ino)};
}

Mapping File::map(const Mapping& earlier) const {
  const uint64_t length = size();
  if (earlier.bytes && earlier.identity == identity() && earlier.capacity >= length) return earlier;
  const uint64_t capacity = length + length / 2 + (16 << 20);
  void* bytes = mmap(nullptr, capacity, PROT_READ, MAP_SHARED, handle_, 0);
  if (bytes == MAP_FAILED) fail(path_);
  return {{static_cast<const uint8_t*>(bytes), [=](const uint8_t*) { munmap(bytes, capacity); }}, capacity, identity()};
}

}  // namespace thenar
#endif

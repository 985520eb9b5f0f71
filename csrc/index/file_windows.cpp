#ifdef _WIN32
#include <windows.h>
// windows.h comes first.
#include <sddl.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <system_error>

#include "base/error.h"
#include "index/file.h"

namespace thenar {
namespace {

constexpr size_t kMostAtOnce = 1 << 30;  // bytes; a count has 32 bits

[[noreturn]] void fail(const std::string& path) {
  throw FileError(path + ": " + std::system_category().message(GetLastError()));
}

// All access for this process's user, and none inherited from the folder. The file's owner would not do, since
// an elevated process gives its files to the administrators.
std::shared_ptr<void> owner_alone(const std::string& path) {
  HANDLE token;
  if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)) fail(path);
  const std::shared_ptr<void> closing(token, CloseHandle);
  struct {
    TOKEN_USER token;
    char sid[SECURITY_MAX_SID_SIZE];
  } user;
  DWORD size;
  wchar_t* name;
  if (!GetTokenInformation(token, TokenUser, &user, sizeof user, &size) ||
      !ConvertSidToStringSidW(user.token.User.Sid, &name))
    fail(path);
  const std::shared_ptr<void> freeing(name, LocalFree);
  const std::wstring rule = L"D:P(A;;FA;;;" + std::wstring(name) + L")";
  PSECURITY_DESCRIPTOR descriptor;
  if (!ConvertStringSecurityDescriptorToSecurityDescriptorW(rule.c_str(), SDDL_REVISION_1, &descriptor, nullptr))
    fail(path);
  return {descriptor, LocalFree};
}

OVERLAPPED at(uint64_t offset) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  return place;
}

}  // namespace

void make_private(const std::string& path) {
  const DWORD parts = DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION;
  if (!SetFileSecurityW(std::filesystem::u8path(path).c_str(), parts, owner_alone(path).get())) fail(path);
}

File::File(const std::string& path, Mode mode) : path_(path) {
  const DWORD dispositions[] = {OPEN_EXISTING, OPEN_ALWAYS, CREATE_NEW};
  const auto descriptor = owner_alone(path);
  SECURITY_ATTRIBUTES security{sizeof security, descriptor.get(), FALSE};
  handle_ = CreateFileW(std::filesystem::u8path(path).c_str(), GENERIC_READ | (mode == kRead ? 0 : GENERIC_WRITE),
                        FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, &security, dispositions[mode],
                        mode == kRead ? FILE_ATTRIBUTE_NORMAL : FILE_FLAG_OPEN_REPARSE_POINT, nullptr);
  if (handle_ == INVALID_HANDLE_VALUE) fail(path_);
}

File::~File() { CloseHandle(handle_); }

uint64_t File::size() const {
  LARGE_INTEGER size;
  if (!GetFileSizeEx(handle_, &size)) fail(path_);
  return size.QuadPart;
}

void File::read(uint64_t offset, void* bytes, size_t size) const {
  std::memset(bytes, 0, size);
  for (size_t done = 0; done < size;) {
    OVERLAPPED place = at(offset + done);
    DWORD count = 0;
    if (!ReadFile(handle_, static_cast<char*>(bytes) + done, std::min(size - done, kMostAtOnce), &count, &place) &&
        GetLastError() != ERROR_HANDLE_EOF)
      fail(path_);
    if (count == 0) return;
    done += count;
  }
}

void File::write(uint64_t offset, const void* bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    OVERLAPPED place = at(offset + done);
    DWORD count = 0;
    if (!WriteFile(handle_, static_cast<const char*>(bytes) + done, std::min(size - done, kMostAtOnce), &count, &place))
      fail(path_);
    done += count;
  }
}

// Windows will not shorten a file that is mapped, and zeros read the same as an end.
void File::cut_off(uint64_t offset) {
  static const char zeros[4096] = {};
  for (const uint64_t end = size(); offset < end; offset += sizeof zeros)
    write(offset, zeros, std::min<uint64_t>(end - offset, sizeof zeros));
}

void File::sync() {
  if (!FlushFileBuffers(handle_)) fail(path_);
}

std::array<uint64_t, 2> File::identity() const {
  BY_HANDLE_FILE_INFORMATION status;
  if (!GetFileInformationByHandle(handle_, &status)) fail(path_);
  return {status.dwVolumeSerialNumber, uint64_t{status.nFileIndexHigh} << 32 | status.nFileIndexLow};
}

Mapping File::map(const Mapping& earlier) const {
  const uint64_t capacity = size();  // a view cannot reach past the end
  if (earlier.bytes && earlier.identity == identity() && earlier.capacity >= capacity) return earlier;
  const HANDLE section = CreateFileMappingW(handle_, nullptr, PAGE_READONLY, 0, 0, nullptr);
  if (!section) fail(path_);
  const std::shared_ptr<void> closing(section, CloseHandle);
  const void* bytes = MapViewOfFile(section, FILE_MAP_READ, 0, 0, capacity);
  if (!bytes) fail(path_);
  return {{static_cast<const uint8_t*>(bytes), UnmapViewOfFile}, capacity, identity()};
}

}  // namespace thenar
#endif

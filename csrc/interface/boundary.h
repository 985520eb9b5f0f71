// What the C functions share: the handles, and turning exceptions into statuses.
#pragma once

#include <new>

#include "index/index.h"
#include "interface/private.h"
#include "search/decision.h"

struct thenar_template : thenar::Template {
  explicit thenar_template(thenar::Template print) : Template(std::move(print)) {}
};
struct thenar_matcher : thenar::Matcher {
  using Matcher::Matcher;
};
struct thenar_index : thenar::Index {
  using Index::Index;
};

namespace thenar {

thenar_status failure(thenar_status status, const char* message, thenar_cause cause = THENAR_OTHER_CAUSE) noexcept;

template <class Work>
thenar_status guarded(Work work) noexcept {
  try {
    work();
    return THENAR_OK;
  } catch (const StaleIndex& error) {
    return failure(THENAR_STALE_INDEX, error.what());
  } catch (const FileError& error) {
    return failure(THENAR_FILE_ERROR, error.what());
  } catch (const Unreadable& error) {
    return failure(THENAR_INVALID, error.what(), THENAR_UNREADABLE);
  } catch (const OverLimit& error) {
    return failure(THENAR_INVALID, error.what(), THENAR_OVER_LIMIT);
  } catch (const Error& error) {
    return failure(THENAR_INVALID, error.what());
  } catch (const std::bad_alloc&) {
    return failure(THENAR_NO_MEMORY, "there is not enough memory");
  } catch (const std::exception& error) {
    return failure(THENAR_INTERNAL_ERROR, error.what());
  }
}

// An array may be NULL if it is empty.
template <class T>
T* given(T* pointer, size_t count = 1) {
  if (!pointer && count) throw Error("an argument is NULL");
  if (count > PTRDIFF_MAX / sizeof(void*)) throw Error("a count is larger than any array can be");
  return pointer;
}

const Matcher& matcher_or_default(const thenar_matcher* matcher);
int thread_count(int threads);
std::vector<const Template*> templates_of(const thenar_template* const* prints, size_t count);

}  // namespace thenar

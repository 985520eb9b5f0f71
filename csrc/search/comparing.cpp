#include "search/comparing.h"

#include "base/machine.h"
#include "search/placement.h"

namespace thenar {
namespace {

constexpr size_t kComparedAtOnce = 1024;      // bounds the templates in memory
constexpr uint64_t kUsuallyKept = 128 << 20;  // bytes of templates with their cylinders

}  // namespace

TemplateBlock::TemplateBlock(const Index& index, thenar_store store, const std::vector<const Packed*>& entries) {
  Ids wanted;
  for (const Packed* entry : entries) {
    sources_.push_back({entry, index.rebuilt().find(entry->slot), wanted.size()});
    if (!sources_.back().kept && !entry->slot.template_size) wanted.push_back(entry->slot.id);
  }
  fetched_.resize(wanted.size());
  if (!wanted.empty() && !(store.fetch && store.fetch(store.context, wanted.data(), wanted.size(), fetched_.data())))
    throw Error("the templates could not be fetched from the store");
}

Rebuilt::Print TemplateBlock::operator[](size_t i) const {
  const Source& source = sources_[i];
  if (source.kept) return source.kept;
  if (source.entry->slot.template_size) return std::make_shared<const Template>(source.entry->unpack());
  const thenar_bytes bytes = fetched_[source.fetched];
  try {
    return std::make_shared<const Template>(from_bytes(static_cast<const uint8_t*>(bytes.first), bytes.size));
  } catch (const Unreadable&) {
    return nullptr;
  }
}

void compare_all(const Index& index, const std::vector<Task>& tasks, const Comparing& how) {
  const Matcher& matcher = index.matcher();
  const uint64_t most_kept = how.keep_cylinders ? available_memory() / 2 : kUsuallyKept;
  std::vector<Comparison> comparisons(how.threads);
  for (auto next = tasks.begin(); next != tasks.end();) {
    std::vector<const Task*> some;
    std::vector<const Packed*> entries;
    for (; next != tasks.end() && some.size() < kComparedAtOnce; ++next) {
      const Slot& slot = next->entry->slot;
      const bool marks = next->probe->source().mark || slot.mark;
      if (!marks && opposite_hands(next->probe->pose(), slot.pose(), matcher.parameters())) continue;  // which score 0
      some.push_back(&*next);
      entries.push_back(next->entry);
    }
    const TemplateBlock prints(index, how.store, entries);
    parallel_for(some.size(), how.threads, [&](int64_t i, int thread) {
      const Task& task = *some[i];
      const Rebuilt::Print print = prints[i];
      if (!print) task.result->state = THENAR_UNREAD;
      if (!print || (task.is_wanted && !task.is_wanted(*print))) return;
      Comparison& found = comparisons[thread];
      matcher.compare(*task.probe, *print, 1, found);
      task.result->score = found.score;
      if (found.score >= how.placed_from)
        task.result->placement = place_on(*task.probe, *print, found.pairs, found.mirrored, found.scale);
      index.rebuilt().keep(task.entry->slot, print, most_kept);
    });
  }
}

}  // namespace thenar

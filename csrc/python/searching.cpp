#include <optional>

#include "handles.h"

namespace {

using namespace pybind11::literals;
using Ids = Array<uint64_t>;
using Path = const std::string&;
using Ranking = Handle<thenar_ranking, thenar_ranking_free>;

const uint64_t* one_each(const Ids& ids, const Templates& prints) {
  if (static_cast<size_t>(ids.size()) != prints.size()) throw py::value_error("each template needs one id");
  return ids.data();
}

thenar_ids view_of(const Ids& ids) { return {ids.data(), static_cast<size_t>(ids.size())}; }

// The Python functions that the core calls during one call of ours. What they raise is raised again after it.
struct Callbacks {
  py::object fetch;
  py::object progress{};
  std::vector<py::bytes> fetched{};
  std::vector<std::tuple<uint64_t, uint64_t, float>> pairs{};
  std::exception_ptr failure{};

  template <class Work>
  static int in_python(void* context, Work work) {
    Callbacks& self = *static_cast<Callbacks*>(context);
    const py::gil_scoped_acquire locked;
    try {
      work(self);
    } catch (...) {
      self.failure = std::current_exception();
    }
    return !self.failure;
  }

  static int fetch_templates(void* context, const uint64_t* ids, size_t count, thenar_bytes* templates) {
    return in_python(context, [&](Callbacks& self) {
      self.fetched = self.fetch(std::vector<uint64_t>(ids, ids + count)).cast<std::vector<py::bytes>>();
      for (size_t i = 0; i < count; ++i) {
        const std::string_view bytes = self.fetched.at(i);
        templates[i] = {bytes.data(), bytes.size()};
      }
    });
  }

  static int show_progress(void* context, double share_done) {
    return in_python(context, [&](Callbacks& self) { self.progress(share_done); });
  }

  static void take_pair(void* context, uint64_t a, uint64_t b, float score) {
    static_cast<Callbacks*>(context)->pairs.emplace_back(a, b, score);
  }

  thenar_store store() { return {fetch.is_none() ? nullptr : fetch_templates, this}; }

  template <class Function, class... Arguments>
  void serve(Function function, Arguments&&... arguments) {
    try {
      call(function, arguments...);
    } catch (...) {
      if (failure) std::rethrow_exception(failure);
      throw;
    }
  }
};

Ranking search(const Index& index, const Template& probe, const std::optional<Ids>& only,
               const std::optional<Ids>& without, size_t top, double threshold, bool exhaustive, int threads,
               uint64_t among, int round, size_t shortlist, const py::object& fetch) {
  Callbacks callbacks{fetch};
  const thenar_ids chosen = only ? view_of(*only) : thenar_ids{};
  const thenar_ids except = without ? view_of(*without) : thenar_ids{};
  const thenar_search_options options{
      only ? &chosen : nullptr, except, top, threshold, exhaustive, threads, among, round, shortlist,
      callbacks.store()};
  Ranking ranking;
  callbacks.serve(thenar_search, index, probe, &options, &ranking.raw);
  return ranking;
}

Array<thenar_compared> compared(const thenar_compared* first, size_t count) {
  return Array<thenar_compared>(count, first);
}

Array<thenar_compared> merge_shards(const Array<thenar_compared>& lists, const Array<thenar_cuts>& cuts) {
  std::vector<thenar_compared> merged(lists.data(), lists.data() + lists.size());
  size_t count = merged.size();
  call(thenar_merge_shards, merged.data(), &count, cuts.at(0));
  return compared(merged.data(), count);
}

auto find_duplicates(const Index& index, const Ids& ids, const Ids& owners, double threshold, size_t screened,
                     int threads, const py::object& fetch, const py::object& progress) {
  if (ids.size() != owners.size()) throw py::value_error("each id needs one owner");
  Callbacks callbacks{fetch, progress};
  const thenar_duplicate_options options{
      ids.data(),        owners.data(),        static_cast<size_t>(ids.size()), threshold, screened, threads,
      callbacks.store(), Callbacks::take_pair, Callbacks::show_progress};
  callbacks.serve(thenar_find_duplicates, index, &options);
  return callbacks.pairs;
}

Ids held_ids(const Index& index) {
  std::vector<uint64_t> ids(thenar_index_size(index));
  const size_t count = thenar_index_ids(index, ids.data(), ids.size());
  return Ids(std::min(count, ids.size()), ids.data());
}

size_t follow(Index& index, Path path, const Ids& ids, bool added) {
  size_t lacking = 0;
  call(thenar_index_follow, index, path.c_str(), view_of(ids), added, &lacking);
  return lacking;
}

Array<uint8_t> keep_in_segments(Path path, const Ids& kept, bool verify) {
  Array<uint8_t> held(kept.size());
  call(thenar_segments_keep, path.c_str(), view_of(kept), verify, held.mutable_data());
  return held;
}

}  // namespace

void bind_searching(py::module_& module) {
  PYBIND11_NUMPY_DTYPE(thenar_placement, matrix, x, y, mirrored, pairs);
  PYBIND11_NUMPY_DTYPE(thenar_compared, id, score, decision, placement, screen_score, preview, screen_mode, state);
  PYBIND11_NUMPY_DTYPE(thenar_cuts, first_round, most_large, most_small, always_compared, least_preview, sure);
  module.def("search_threshold", &thenar_search_threshold);
  module.def("search_review", &thenar_search_review);
  module.def("merge_shards", &merge_shards);
  module.def("keep_in_segments", &keep_in_segments, "path"_a, "kept"_a, "verify"_a = false);
  module.def("add_to_segments", [](Path path, const Ids& ids, const Templates& prints, int threads) {
    call(thenar_segments_add, path.c_str(), one_each(ids, prints), raw(prints).data(), prints.size(), threads);
  });

  py::class_<Ranking>(module, "Ranking")
      .def_property_readonly("sufficient", [](const Ranking& r) { return r.raw->sufficient != 0; })
      .def_property_readonly("cuts", [](const Ranking& r) { return Array<thenar_cuts>(1, &r.raw->cuts); })
      .def_property_readonly("compared", [](const Ranking& r) { return compared(r.raw->compared, r.raw->count); });

  py::class_<Index>(module, "Index")
      .def(py::init([](const Matcher& matcher) {
        Index index;
        check(thenar_index_create(matcher, &index.raw));
        return index;
      }))
      .def("__len__", [](const Index& index) { return thenar_index_size(index); })
      .def("ids", &held_ids)
      .def("older_than", [](const Index& index, int revision) { return thenar_index_older_than(index, revision); })
      .def("add",
           [](Index& index, const Ids& ids, const Templates& prints, int threads) {
             call(thenar_index_add, index, one_each(ids, prints), raw(prints).data(), prints.size(), threads);
           })
      .def("remove", [](Index& index, uint64_t id) { call(thenar_index_remove, index, id); })
      .def("follow", &follow, "path"_a, "ids"_a, py::kw_only(), "added"_a)
      .def("search", &search, "probe"_a, py::kw_only(), "only"_a = py::none(), "without"_a = py::none(), "top"_a = 0,
           "threshold"_a = 0, "exhaustive"_a = false, "threads"_a = 0, "among"_a = 0, "round"_a = 0, "shortlist"_a = 0,
           "fetch"_a = py::none())
      .def("find_duplicates", &find_duplicates, py::kw_only(), "ids"_a, "owners"_a, "threshold"_a, "screened"_a = 0,
           "threads"_a, "fetch"_a, "progress"_a);
}

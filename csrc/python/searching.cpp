#include <optional>

#include "handles.h"

namespace {

using Templates = std::vector<const Template*>;
using Ids = std::vector<uint64_t>;
using SortedIds = Array<uint64_t>;
using Directory = Handle<thenar_directory, thenar_private_directory_free>;

const uint64_t* one_each(const Ids& ids, const Templates& prints) {
  if (ids.size() != prints.size()) throw py::value_error("each template needs one id");
  return ids.data();
}

thenar_ids view_of(const SortedIds& ids) { return {ids.data(), static_cast<size_t>(ids.size())}; }

// What a search's two functions share. The core calls them on the thread that began it.
struct Exchange {
  py::object fetcher;
  std::vector<py::bytes> fetched{};
  std::exception_ptr failure{};
  std::vector<thenar_screened> found{};

  static int fetch(void* context, const uint64_t* ids, size_t count, thenar_bytes* templates) {
    Exchange& self = *static_cast<Exchange*>(context);
    const py::gil_scoped_acquire locked;
    try {
      self.fetched = self.fetcher(Ids(ids, ids + count)).cast<std::vector<py::bytes>>();
      for (size_t i = 0; i < count; ++i) {
        const std::string_view bytes = self.fetched.at(i);
        templates[i] = {bytes.data(), bytes.size()};
      }
    } catch (...) {
      self.failure = std::current_exception();
    }
    return !self.failure;
  }

  static void take(void* context, const thenar_screened* rows, size_t count) {
    static_cast<Exchange*>(context)->found.assign(rows, rows + count);
  }
};

Array<thenar_screened> search(const Index& index, const Template& probe, uint64_t shortlist, int threads,
                              const py::object& fetch, const std::optional<SortedIds>& only,
                              const std::optional<SortedIds>& without) {
  Exchange exchange{fetch};
  const thenar_ids chosen = only ? view_of(*only) : thenar_ids{};
  const thenar_ids except = without ? view_of(*without) : thenar_ids{};
  const thenar_query query{probe,  shortlist, threads,         only ? &chosen : nullptr,
                           except, &exchange, Exchange::fetch, Exchange::take};
  try {
    call(thenar_private_index_search, index, &query);
  } catch (...) {
    if (exchange.failure) std::rethrow_exception(exchange.failure);
    throw;
  }
  return Array<thenar_screened>(exchange.found.size(), exchange.found.data());
}

Array<thenar_screened> merge(const Array<thenar_screened>& parts, uint64_t shortlist) {
  std::vector<thenar_screened> found(parts.data(), parts.data() + parts.size());
  size_t count = found.size();
  call(thenar_private_merge, found.data(), &count, shortlist);
  return Array<thenar_screened>(count, found.data());
}

Array<uint64_t> held_ids(const Index& index) {
  Ids ids(thenar_index_size(index));
  const size_t count = thenar_index_ids(index, ids.data(), ids.size());
  return Array<uint64_t>(std::min(count, ids.size()), ids.data());
}

Array<uint64_t> prune_cache(const std::string& path, const SortedIds& kept) {
  Ids held;
  const auto take = [](void* into, const uint64_t* ids, size_t count) {
    static_cast<Ids*>(into)->assign(ids, ids + count);
  };
  call(thenar_private_file_prune, path.c_str(), view_of(kept), +take, &held);
  return Array<uint64_t>(held.size(), held.data());
}

Array<uint64_t> likeliest(const Directory& directory, const Template& probe, const SortedIds& without, size_t count,
                          size_t most_unjudged) {
  Ids ids(count);
  call(thenar_private_directory_look_up, directory, probe, view_of(without), most_unjudged, ids.data(), &count);
  return Array<uint64_t>(count, ids.data());
}

}  // namespace

void bind_searching(py::module_& module) {
  using Path = const std::string&;
  PYBIND11_NUMPY_DTYPE(thenar_screened, id, score, support, way);
  module.def("search_threshold", &thenar_search_threshold);
  module.def("shortlist_size", [](const Template& probe, uint64_t prints, uint64_t top) {
    return thenar_private_shortlist_size(probe, prints, top);
  });
  module.def("merge", &merge);
  module.def("make_private", [](Path path) { call(thenar_private_make_private, path.c_str()); });
  module.def("append_to_cache", [](Path path, const Ids& ids, const Templates& prints, int threads) {
    call(thenar_private_file_append, path.c_str(), one_each(ids, prints), raw(prints).data(), prints.size(), threads);
  });
  module.def("prune_cache", &prune_cache);
  module.def("verify_cache", [](Path path) { call(thenar_private_file_verify, path.c_str()); });

  py::class_<Directory>(module, "Directory")
      .def(py::init([](const SortedIds& ids) {
        Directory directory;
        call(thenar_private_directory_create, view_of(ids), &directory.raw);
        return directory;
      }))
      .def("enter",
           [](Directory& directory, const Ids& ids, const Templates& prints, int threads) {
             call(thenar_private_directory_enter, directory, one_each(ids, prints), raw(prints).data(), prints.size(),
                  threads);
           })
      .def("make_room", [](Directory& directory) { call(thenar_private_directory_make_room, directory); })
      .def("likeliest", &likeliest);

  py::class_<Index>(module, "Index")
      .def(py::init([](const Matcher& matcher) {
        Index index;
        check(thenar_index_create(matcher, &index.raw));
        return index;
      }))
      .def("__len__", [](const Index& index) { return thenar_index_size(index); })
      .def("ids", &held_ids)
      .def("older_than", [](const Index& index, int revision) { return thenar_private_index_older(index, revision); })
      .def("search", &search, py::arg("probe"), py::arg("shortlist"), py::arg("threads"), py::arg("fetch") = py::none(),
           py::arg("only") = py::none(), py::arg("without") = py::none())
      .def("add",
           [](Index& index, const Ids& ids, const Templates& prints, int threads) {
             call(thenar_index_add, index, one_each(ids, prints), raw(prints).data(), prints.size(), threads);
           })
      .def("remove", [](Index& index, uint64_t id) { call(thenar_index_remove, index, id); })
      .def("load",
           [](Index& index, Path path, const SortedIds& wanted) {
             call(thenar_private_index_read, index, path.c_str(), view_of(wanted), true);
           })
      .def("read_on", [](Index& index, Path path, const SortedIds& wanted) {
        call(thenar_private_index_read, index, path.c_str(), view_of(wanted), false);
      });
}

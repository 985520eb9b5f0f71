/* A search through the C interface alone, over a gallery's cache. The templates that it asks for are in memory. */
#include <stdlib.h>
#include <thenar.h>

typedef struct {
  uint64_t id;
  thenar_bytes bytes;
} Stored;

typedef struct {
  const Stored* first; /* by id */
  size_t count;
} Store;

static int by_id(const void* id, const void* stored) {
  const uint64_t wanted = *(const uint64_t*)id;
  const uint64_t held = ((const Stored*)stored)->id;
  return (wanted > held) - (wanted < held);
}

static int fetch(void* context, const uint64_t* ids, size_t count, thenar_bytes* templates) {
  const Store* store = context;
  for (size_t i = 0; i < count; ++i) {
    const Stored* found = bsearch(&ids[i], store->first, store->count, sizeof(Stored), by_id);
    if (!found) return 0;
    templates[i] = found->bytes;
  }
  return 1;
}

/* Null if the file lacks any of the ids. */
thenar_index* open_index(const char* path, const uint64_t* ids, size_t count) {
  thenar_index* index = NULL;
  size_t lacking = 0;
  if (thenar_index_create(NULL, &index) != THENAR_OK) return NULL;
  if (thenar_index_follow(index, path, (thenar_ids){ids, count}, 0, &lacking) == THENAR_OK && !lacking) return index;
  thenar_index_free(index);
  return NULL;
}

/* The best score, or -1 for a failure. */
float search(const thenar_index* index, const void* bytes, size_t size, const Stored* stored, size_t count) {
  Store store = {stored, count};
  const thenar_search_options options = {.top = 10, .store = {fetch, &store}};
  thenar_template* probe = NULL;
  thenar_ranking* ranking = NULL;
  float score = -1;
  if (thenar_template_load(bytes, size, &probe) == THENAR_OK &&
      thenar_search(index, probe, &options, &ranking) == THENAR_OK)
    score = ranking->compared[0].score;
  thenar_ranking_free(ranking);
  thenar_template_free(probe);
  return score;
}

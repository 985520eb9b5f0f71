/* Seeks a probe among saved templates, or among those of one position:
 * search [--position CODE] PROBE.thenar GALLERY.thenar... */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <thenar.h>

enum { SHOWN = 5, LARGEST_FILE = 1 << 20 };
static const char* const DECISIONS[] = {"no match", "inconclusive", "review", "match"};

static void fail(const char* message) {
  fprintf(stderr, "%s\n", message);
  exit(2);
}

static void check(thenar_status status) {
  if (status != THENAR_OK) fail(thenar_last_error());
}

static thenar_template* load(const char* path) {
  static char bytes[LARGEST_FILE];
  thenar_template* print;
  FILE* file = fopen(path, "rb");
  if (!file) fail("a file cannot be opened");
  check(thenar_template_load(bytes, fread(bytes, 1, sizeof bytes, file), &print));
  fclose(file);
  return print;
}

static void show(const thenar_compared* print, const char* name) {
  const thenar_placement* place = &print->placement;
  printf("%.9g %s %s", print->score, DECISIONS[print->decision], name);
  if (place->pairs) printf(" at %.0f, %.0f", place->x, place->y);
  printf("\n");
}

int main(int count, char** arguments) {
  const int filtered = count > 2 && strcmp(arguments[1], "--position") == 0;
  const int first = filtered ? 3 : 1;
  if (count < first + 2) fail("usage: search [--position CODE] PROBE.thenar GALLERY.thenar...");

  thenar_index* index;
  check(thenar_index_create(NULL, &index));
  uint64_t* chosen = malloc(count * sizeof *chosen);
  if (!chosen) fail("there is not enough memory");
  thenar_ids only = {chosen, 0};
  for (uint64_t id = first + 1; id < (uint64_t)count; ++id) {
    thenar_template* print = load(arguments[id]);
    const thenar_template* added = print;
    check(thenar_index_add(index, &id, &added, 1, 1));
    if (filtered && thenar_template_source(print).position == atoi(arguments[2])) chosen[only.count++] = id;
    thenar_template_free(print);
  }

  thenar_template* probe = load(arguments[first]);
  const thenar_search_options options = {.only = filtered ? &only : NULL, .top = SHOWN};
  thenar_ranking* ranking;
  check(thenar_search(index, probe, &options, &ranking));
  printf("%s among %d\n", DECISIONS[ranking->decision], (int)ranking->searched);
  for (size_t i = 0; i < ranking->count && i < SHOWN; ++i)
    show(&ranking->compared[i], arguments[ranking->compared[i].id]);

  thenar_ranking_free(ranking);
  thenar_template_free(probe);
  thenar_index_free(index);
  free(chosen);
  return 0;
}

/* Prints the score of two prints, each a .thenar file or an ISO 19794-2 or ANSI 378 record: compare A B */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <thenar.h>

static void check(thenar_status status) {
  if (status == THENAR_OK) return;
  fprintf(stderr, "%s\n", thenar_last_error());
  exit(2);
}

static thenar_template* load(const char* path) {
  static char bytes[1 << 20];
  thenar_template* print;
  FILE* file = fopen(path, "rb");
  if (!file) {
    perror(path);
    exit(2);
  }
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  if (size >= 4 && memcmp(bytes, "FMR", 4) == 0) {
    check(thenar_template_from_record(bytes, size, 0, 0, &print));
  } else {
    check(thenar_template_load(bytes, size, &print));
  }
  return print;
}

int main(int count, char** paths) {
  if (count != 3) {
    fputs("usage: compare A B\n", stderr);
    return 2;
  }
  thenar_template* a = load(paths[1]);
  thenar_template* b = load(paths[2]);
  thenar_result result;
  check(thenar_compare(NULL, a, b, 1, &result, NULL, 0));
  printf("%.9g\n", result.score);
  thenar_template_free(a);
  thenar_template_free(b);
  return result.score >= THENAR_DEFAULT_THRESHOLD ? 0 : 1;
}

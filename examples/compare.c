/* Prints the score of two saved templates: compare A.thenar B.thenar */
#include <stdio.h>
#include <stdlib.h>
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
  if (!file) perror(path), exit(2);
  check(thenar_template_load(bytes, fread(bytes, 1, sizeof bytes, file), &print));
  fclose(file);
  return print;
}

int main(int count, char** paths) {
  if (count != 3) return fputs("usage: compare A.thenar B.thenar\n", stderr), 2;
  thenar_template *a = load(paths[1]), *b = load(paths[2]);
  thenar_result result;
  check(thenar_compare(NULL, a, b, 1, &result, NULL, 0));
  printf("%.9g\n", result.score);
  thenar_template_free(a);
  thenar_template_free(b);
  return result.score >= THENAR_DEFAULT_THRESHOLD ? 0 : 1;
}

/* Prints the digest of standard input: digest ALGORITHM < FILE. It compiles as C and as C++. */
#include <hashmill.h>
#include <stdio.h>
#include <stdlib.h>

static void check(int status) {
    if (status != HASHMILL_OK) {
        fprintf(stderr, "digest: %s\n", hashmill_strerror(status));
        exit(EXIT_FAILURE);
    }
}

int main(int argc, char **argv) {
    const hashmill_algorithm *algorithm;
    hashmill_hasher *hasher;
    unsigned char buffer[65536], digest[HASHMILL_MAX_DIGEST_SIZE];
    size_t size;

    check(hashmill_algorithm_find(argc > 1 ? argv[1] : "sha256", &algorithm));
    check(hashmill_new(algorithm, &hasher));
    while ((size = fread(buffer, 1, sizeof buffer, stdin)) > 0)
        check(hashmill_update(hasher, buffer, size));
    check(hashmill_finalize(hasher, digest, sizeof digest));
    hashmill_free(hasher);
    if (ferror(stdin)) {
        perror("digest");
        return EXIT_FAILURE;
    }

    for (size_t i = 0; i < hashmill_algorithm_digest_size(algorithm); i++)
        printf("%02x", digest[i]);
    putchar('\n');
    return EXIT_SUCCESS;
}

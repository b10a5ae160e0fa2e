/* A server's loop over lines such as "GET /search q=snug page=2". All that a request allocates
 * comes from one arena, so no path frees anything, and the limit bounds what a request can take. */
#include <snug/arena.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"

/* A string that grows in place for as long as it is the arena's last block. */
static char *append(snug_arena *arena, char *text, const char *word)
{
    size_t length = strlen(text), added = strlen(word) + 1;
    text = snug_arena_realloc(arena, text, length + 1, length + 1 + added);
    if (text) {
        text[length] = ' ';
        memcpy(text + length + 1, word, added);
    }
    return text;
}

static const char *handle(snug_arena *arena, char *line)
{
    const char *method = strtok(line, SPACES), *path = strtok(nullptr, SPACES);
    if (!path)
        return "bad request";

    char *reply = snug_arena_printf(arena, "%s %s {", method, path);
    for (const char *parameter; reply && (parameter = strtok(nullptr, SPACES));)
        reply = append(arena, reply, parameter);
    return reply ? append(arena, reply, "}") : nullptr;
}

int main(void)
{
    snug_arena *arena = snug_arena_create(&(snug_arena_options){.limit = 1 << 20});
    if (!arena) {
        perror("requests");
        return EXIT_FAILURE;
    }

    char *line = nullptr;
    for (size_t room = 0; getline(&line, &room, stdin) > 0;) {
        const char *reply = handle(arena, line);
        puts(reply ? reply : "request too large");
        snug_arena_reset(arena);
    }
    free(line);
    snug_arena_destroy(arena);
    return EXIT_SUCCESS;
}

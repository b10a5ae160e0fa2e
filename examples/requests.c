/* A server's loop over lines such as "GET /search q=snug page=2". All that a request allocates
 * comes from one arena, so no path frees anything, and the limit bounds what a request can take. */
#include <snug/arena.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"

struct parameter {
    struct parameter *next;
    const char *text;
};

static const char *handle(snug_arena *arena, char *line)
{
    const char *method = strtok(line, SPACES), *path = strtok(NULL, SPACES);
    if (!path)
        return "bad request";

    struct parameter *parameters = NULL, **last = &parameters;
    for (const char *word; (word = strtok(NULL, SPACES)); last = &(*last)->next) {
        if (!(*last = SNUG_ARENA_NEW(arena, struct parameter)))
            return NULL;
        **last = (struct parameter){.text = word};
    }

    const char *reply = snug_arena_printf(arena, "%s %s {", method, path);
    for (const struct parameter *each = parameters; reply && each; each = each->next)
        reply = snug_arena_printf(arena, "%s %s", reply, each->text);
    return reply ? snug_arena_printf(arena, "%s }", reply) : NULL;
}

int main(void)
{
    snug_arena *arena = snug_arena_create(&(snug_arena_options){.limit = 1 << 20});
    if (!arena) {
        perror("requests");
        return EXIT_FAILURE;
    }

    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, stdin) > 0;) {
        const char *reply = handle(arena, line);
        puts(reply ? reply : "request too large");
        snug_arena_reset(arena);
    }
    free(line);
    snug_arena_destroy(arena);
    return EXIT_SUCCESS;
}

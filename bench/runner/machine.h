/* Where and how a run was made. */
#ifndef SNUG_MACHINE_H
#define SNUG_MACHINE_H

struct fact {
    const char *name, *value;
};

enum { MACHINE_FACTS = 7 };

/* The word size of the build being measured, which may not be this program's. */
int machine_word_bits(void);

/* Returns MACHINE_FACTS of them. */
const struct fact *machine_facts(void);

#endif

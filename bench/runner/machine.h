/* Where and how a run was made. */
#ifndef SNUG_MACHINE_H
#define SNUG_MACHINE_H

struct fact {
    const char *name, *value;
};

enum { MACHINE_FACTS = 7 };

/* Returns MACHINE_FACTS of them. */
const struct fact *machine_facts(void);

#endif

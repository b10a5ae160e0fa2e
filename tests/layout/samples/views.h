#include <stdint.h>

struct connection {
    uint8_t state;
    uint64_t opened_at;
    unsigned retries : 3, is_secure : 1;
    unsigned window : 20;
    union {
        uint32_t v4;
        uint8_t v6[16];
    };
    char peer[30];
    long bytes_sent;
    char buffer[4096];
    short port;
};

struct __attribute__((packed)) frame {
    uint8_t kind;
    uint32_t length;
    char payload[57];
    uint32_t checksum;
};

union value {
    char text[10];
    double number;
};

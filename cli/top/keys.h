/* A key is a printable ASCII character, or one of these. */
#ifndef MUSTER_CLI_TOP_KEYS_H
#define MUSTER_CLI_TOP_KEYS_H

enum key {
    PRESSED_NOTHING = 0,
    PRESSED_UP = 256,
    PRESSED_DOWN,
    PRESSED_PAGE_UP,
    PRESSED_PAGE_DOWN,
    PRESSED_HOME,
    PRESSED_END,
    PRESSED_NEXT,
    PRESSED_PREVIOUS,
    PRESSED_ENTER,
    PRESSED_ESCAPE,
    PRESSED_BACKSPACE,
};

#endif

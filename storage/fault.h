/* Why a database cannot be used, by what to do about it. */
#ifndef MUSTER_STORAGE_FAULT_H
#define MUSTER_STORAGE_FAULT_H

enum store_fault {
    STORE_UNWRITABLE, /* the disk is full, read-only or failing: try again later */
    STORE_DAMAGED,    /* set the file aside */
    STORE_REFUSED,    /* in use, a wrong path, another program's or a newer Muster's: hands off */
};

#endif

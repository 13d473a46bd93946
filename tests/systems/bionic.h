/* What Android's libc declares, from API level 21, and glibc does not. */
const char *getprogname(void);

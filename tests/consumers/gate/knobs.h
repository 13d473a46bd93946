#define PARSE_STEPS 1000
#define FOLD_STEPS 500
#define KERNEL_PREFIX "f"
#define STATUS 0

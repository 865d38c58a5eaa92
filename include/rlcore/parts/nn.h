typedef struct rlcore_network rlcore_network;
typedef struct rlcore_optimizer rlcore_optimizer;
RLCORE_API void rlcore_network_destroy(rlcore_network *network);
RLCORE_API void rlcore_optimizer_destroy(rlcore_optimizer *optimizer);

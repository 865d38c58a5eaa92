/* Teaches load() and the editor to read .safetensors files as RLPolicy. */
#ifndef POLICY_LOADER_H
#define POLICY_LOADER_H

void policy_loader_install(void);
void policy_loader_remove(void);

#endif

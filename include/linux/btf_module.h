/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _LINUX_BTF_MODULE_H
#define _LINUX_BTF_MODULE_H

struct btf;
struct module;

/* With a reference, for btf_put(). Can be NULL or an ERR_PTR(). No module means vmlinux. */
struct btf *btf_get_module_btf(const struct module *module);

#endif /* _LINUX_BTF_MODULE_H */

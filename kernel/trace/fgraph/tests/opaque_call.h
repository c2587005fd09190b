/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _FGRAPH_TESTS_OPAQUE_CALL_H
#define _FGRAPH_TESTS_OPAQUE_CALL_H

#include <linux/compiler.h>

/* Call through a pointer, so that the compiler can neither clone @fn nor see into it. */
#define CALL(fn, ...)			\
({					\
	typeof(fn) *__fn = (fn);	\
					\
	OPTIMIZER_HIDE_VAR(__fn);	\
	__fn(__VA_ARGS__);		\
})

#endif /* _FGRAPH_TESTS_OPAQUE_CALL_H */

#include "support/scratch.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int start_child(int (*body)(void *user), void *user)
{
    const pid_t child = fork();
    if (child < 0) fail_test("cannot fork");
    if (child) return child;
    /* Otherwise a failed assertion would have the child go on to the next test. */
    (void)setenv("CMOCKA_TEST_ABORT", "1", 1);
    const int result = body(user);
    if (result) (void)fprintf(stderr, "a child failed: %s\n", rlcore_last_error());
    _exit(result);
}

void assert_child_succeeds(int child)
{
    int outcome;
    assert_int_equal(waitpid(child, &outcome, 0), child);
    assert_int_equal(outcome, 0);
}

/* Reading a command line. */
#include "cli.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { OPERAND = 1, MOST_THREADS = 64, MOST_EPISODES = 1000000 };

/* The letters only identify the options: -h is the one short form. */
static const struct option known[] = {
    {"algorithm", required_argument, NULL, 'a'},
    {"config", required_argument, NULL, 'c'},
    {"demonstrations", required_argument, NULL, 'D'},
    {"device", required_argument, NULL, 'd'},
    {"env", required_argument, NULL, 'e'},
    {"episodes", required_argument, NULL, 'n'},
    {"gif", required_argument, NULL, 'g'},
    {"help", no_argument, NULL, 'h'},
    {"json", no_argument, NULL, 'j'},
    {"markdown", no_argument, NULL, 'm'},
    {"out", required_argument, NULL, 'o'},
    {"resume", required_argument, NULL, 'r'},
    {"second", no_argument, NULL, '2'},
    {"seed", required_argument, NULL, 's'},
    {"set", required_argument, NULL, 'S'},
    {"temperature", required_argument, NULL, 'T'},
    {"threads", required_argument, NULL, 't'},
    {"until-return", required_argument, NULL, 'u'},
    {0},
};

int parse_whole_number(const char *option, const char *text, uint64_t least, uint64_t most, uint64_t *value)
{
    errno = 0;
    *value = strtoull(text, NULL, 10);
    if (*text && !text[strspn(text, "0123456789")] && !errno && *value >= least && *value <= most) return 0;
    return fail(EXIT_USAGE, "%s is \"%s\", but must be a whole number from %" PRIu64 " to %" PRIu64, option, text,
                least, most);
}

static int parse_count(const char *option, const char *text, int most, int *count)
{
    uint64_t value;
    TRY(parse_whole_number(option, text, 1, (uint64_t)most, &value));
    *count = (int)value;
    return 0;
}

static int store(options *given, int letter, const char *value)
{
    switch (letter) {
    case '2': given->second = true; break;
    case 'a': given->algorithm = value; break;
    case 'c': given->config = value; break;
    case 'd': given->device = value; break;
    case 'D': given->demonstrations = value; break;
    case 'e': given->env = value; break;
    case 'g': given->gif = value; break;
    case 'j': given->json = true; break;
    case 'm': given->markdown = true; break;
    case 'n': return parse_count("--episodes", value, MOST_EPISODES, &given->episodes);
    case 'o': given->out = value; break;
    case 'r': given->resume = value; break;
    case 's': given->seed = value; break;
    case 'S': given->sets[given->set_count++] = value; break;
    case 't': return parse_count("--threads", value, MOST_THREADS, &given->threads);
    case 'T': given->temperature = value; break;
    case 'u': given->until_return = value; break;
    default: given->help = true;
    }
    return 0;
}

static int add_operand(const command *chosen, const char *operand, options *given)
{
    if (given->operand_count == chosen->most_operands)
        return fail(EXIT_USAGE, "unexpected \"%s\"; see rlcore %s --help", operand, chosen->name);
    given->operands[given->operand_count++] = operand;
    return 0;
}

int parse_options(const command *chosen, int argc, char **argv, options *given)
{
    given->sets = calloc((size_t)argc, sizeof(const char *));
    if (!given->sets) return fail(EXIT_FAILED, "out of memory");
    for (int at = 1, letter; (letter = getopt_long(argc, argv, "-:h", known, NULL)) != -1; at = optind) {
        if (letter == OPERAND)
            TRY(add_operand(chosen, optarg, given));
        else if (letter == ':')
            return fail(EXIT_USAGE, "%s needs a value; see rlcore %s --help", argv[at], chosen->name);
        else if (letter != 'h' && !strchr(chosen->letters, letter))
            return fail(EXIT_USAGE, "unknown option \"%s\"; see rlcore %s --help", argv[at], chosen->name);
        else
            TRY(store(given, letter, optarg));
    }
    for (int at = optind; at < argc; at++) TRY(add_operand(chosen, argv[at], given)); /* those after "--" */
    return 0;
}

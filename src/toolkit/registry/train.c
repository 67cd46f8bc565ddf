/* Finding the trainer for a kind of model, and running it. */
#include "toolkit/model/train.h"

#include "core/text/error.h"
#include "core/text/memory.h"
#include "toolkit/io/claims.h"

/* Each has a row "train NAME" in cli/command_table.def. */
static const struct row {
    const char *name, *user;
    trainer *train;
} trainers[] = {
    {"respell", "train-respell", respell_train}, {"match", "train-match", match_train}, {0}};

sayso_status sayso_train(const char *kind, const sayso_options *options, char **report,
                         sayso_error *error)
{
    if (report)
        *report = NULL;
    const struct row *row = trainers;
    while (row->name && strcmp(row->name, kind) != 0)
        row++;
    if (!row->name)
        return error_set(error, SAYSO_ERROR_USAGE, "there is no kind of model \"%s\"", kind);
    destination to = {.path = sayso_options_get(options, "output")};
    if (!to.path)
        return error_set(error, SAYSO_ERROR_USAGE,
                         "training needs the option \"output\" (-o): the file for the model");
    buf lines = {0};
    sayso_status status = claims_check(options, row->user, NULL, 0, &to.audience, error);
    if (status == SAYSO_OK)
        status = row->train(options, &to, &lines, error);
    if (status == SAYSO_OK && report &&
        (lines.failed || !(*report = mem_string(buf_string(&lines)))))
        status = error_memory(error);
    buf_free(&lines);
    return status;
}

/* Dividing a run of number words as a whole.
 *
 * Every way in which a rule reads some of the words is a piece. The division into the fewest pieces
 * is written, if it is the only one and each of its numbers surely ends where the next begins.
 * Otherwise the run stays as words. */
#include "core/text/error.h"
#include "core/write/hear.h"

/* Of two divisions into as many pieces, the one with fewer close joints is the better. */
enum { PIECE_COST = LIMIT_RUN_WORDS };

/* What two neighbouring pieces are to each other. */
typedef enum joint {
    JOINT_APART,  /* "nineteen ninety five", "two thousand" */
    JOINT_CLOSE,  /* "one hundred", "two hundred": apart, though the first could go on */
    JOINT_UNSURE, /* "two", "fifty": perhaps 250 or 2.50 */
    JOINT_ONE     /* "twenty", "five": no division cuts here */
} joint;

static uint64_t power_below(uint64_t n)
{
    uint64_t power = 1;
    while (n / power >= 10)
        power *= 10;
    return power;
}

/* What the first word of a number is likely to be worth: 60 for 66,000. */
static uint64_t leading_value(uint64_t n)
{
    while (n >= 1000)
        n /= 1000;
    return n - n % power_below(n);
}

static bool is_scale(uint64_t n)
{
    return n >= 100 && power_below(n) == n;
}

/* Whether `part` fits in the zeros that end `whole`. */
static bool fills_zeros(uint64_t whole, uint64_t part)
{
    uint64_t unit = 1;
    for (; whole && whole % 10 == 0; whole /= 10)
        unit *= 10;
    return part && part < unit;
}

static bool is_bare(const heard_piece *piece)
{
    return piece->has_one_field && piece->opening == HEARD_NUMBER && piece->ends_in_number;
}

static bool is_two_digits(const heard_piece *piece)
{
    return is_bare(piece) && !heard_stays(piece) && piece->first == piece->last &&
           piece->first >= 10 && piece->first < 100;
}

/* Such as a time: several numbers, and no word of its own. */
static bool is_compound(const heard_piece *piece)
{
    return !piece->has_one_field && !piece->has_plain_word;
}

/* "Oh four" is part of something longer. */
static bool is_lone_pair(const heard_piece *piece)
{
    return piece->is_padded && heard_stays(piece);
}

static bool is_code(const pack *p, const heard_piece *piece)
{
    const char *name = pack_string(p, piece->rule->class_name);
    return !strcmp(name, "code") || !strcmp(name, "telephone");
}

/* A rule with a `write-after` has seen what it follows. */
static bool knows_what_it_follows(const pack *p, const pack_rule *rule)
{
    const pack_condition *c = p->conditions + rule->writing.conditions.first;
    for (uint32_t i = 0; i < rule->writing.conditions.n; i++, c++)
        if (c->side == PACK_LEFT && !c->negated)
            return true;
    return false;
}

/* Whether a number under 100 and the next may be meant together: as a pair in "two fifty", as
 * digits in "one two three four", or with one scale in "two three hundred". */
static bool may_pair_up(const pack *p, const heard_piece *left, const heard_piece *right,
                        uint64_t next)
{
    if (left->last >= 100 || left->opening == HEARD_WORD || right->is_excepted ||
        (is_two_digits(left) && is_two_digits(right)) || knows_what_it_follows(p, right->rule))
        return false;
    if (is_two_digits(left) && left->last <= 20 && next >= 10 && next < 100 && right->first < 10000)
        return true; /* the first two words may be a year */
    return right->first < 100 || (right->first % 100 == 0 && next > left->last) ||
           (left->last < 10 && is_code(p, right));
}

/* Whether `right` is the rest of the number that ends `left`, as "five" and "five thousand" are of
 * "twenty". `next` is the value of its first word. */
static bool completes(const pack *p, const heard_piece *left, const heard_piece *right,
                      uint64_t next)
{
    uint64_t scale = power_below(right->first / next);
    return fills_zeros(left->last, right->first) || is_code(p, right) ||
           (scale > 1 && left->last / scale % 1000 == 0);
}

/* Across a prefix, a comma or a word such as "and", only the rest of a number belongs to it. */
static bool completes_across(const hearer *h, const heard_piece *left, const heard_piece *right,
                             uint64_t next)
{
    if (right->is_prefixed && left->last % 10 && left->last % 100 < 10 && next >= 20 && next < 100)
        return true; /* the units come before the tens */
    if (h->words.at[left->end] == ',' &&
        (left->last % 1000 || (right->first < 100 && !left->is_excepted)))
        return false;
    return fills_zeros(left->last, next) && completes(&h->lang->pack, left, right, next);
}

static size_t skip_spaces(const hearer *h, size_t pos, size_t limit)
{
    while (pos < limit && h->words.at[pos] == ' ')
        pos++;
    return pos;
}

/* `word` is the shortest piece that starts where `right` does. */
static joint joint_of(const hearer *h, const heard_piece *left, const heard_piece *right,
                      const heard_piece *word)
{
    const pack *p = &h->lang->pack;
    uint64_t next = word->opening == HEARD_NUMBER ? word->first : right->first;
    if (next >= 100 && next / power_below(next) == 1)
        next = power_below(next); /* "mil doscientos" may open with its scale */
    if (!left->ends_in_number)
        return JOINT_APART;
    if (right->is_prefixed || skip_spaces(h, left->end, right->start) < right->start)
        return completes_across(h, left, right, leading_value(next)) ? JOINT_ONE : JOINT_APART;
    if (right->opening == HEARD_SIGN)
        return JOINT_UNSURE;
    if (is_scale(next) && left->last < next) /* "45 million" may be written, but not "45 hundred" */
        return right->is_excepted && left->last < 1000 && next > 10000 ? JOINT_CLOSE : JOINT_ONE;

    /* No cardinal goes on from the "ten" of "two thousand ten". */
    bool is_closed = left->last > 100 && left->last % 100 == 10 && word->ends_in_number;
    bool could_go_on = !is_closed && fills_zeros(left->last, next);
    if (could_go_on && completes(p, left, right, next))
        return JOINT_ONE;
    bool is_multiplied = is_scale(next) || (next == 10 && word->is_excepted);
    bool is_unsure = left->end == right->start || is_multiplied || is_compound(left) ||
                     is_compound(right) || (is_code(p, left) && next < 10) || is_lone_pair(left) ||
                     is_lone_pair(right) || may_pair_up(p, left, right, next);
    return is_unsure ? JOINT_UNSURE : could_go_on ? JOINT_CLOSE : JOINT_APART;
}

/* Where the next piece would start. A round number may go on after a link. */
static void find_next_place(hearer *h, heard_piece *piece, size_t limit)
{
    size_t len = 0;
    bool is_linked = h->link_shape && piece->ends_in_number && piece->last % 10 == 0 &&
                     shape_is_beside(&h->shapes, h->link_shape, PACK_RIGHT, piece->end, &len) &&
                     piece->end + len < limit;
    piece->next_place = skip_spaces(h, piece->end + (is_linked ? len : 0), limit);
    if (piece->ends_in_number)
        hear_look_at(h, is_linked ? piece->next_place : piece->next_place + len);
}

/* The "million" of "2 million" is no digit of its piece, but more of the number may follow it. */
static sayso_status find_scale(hearer *h, size_t index, sayso_error *error)
{
    const heard_piece piece = h->pieces.at[index];
    const char *start = h->words.at + piece.start;
    const char *space = slice_find_last((slice){start, piece.end - piece.start}, ' ');
    if (piece.ends_in_number || piece.opening != HEARD_NUMBER || !space)
        return SAYSO_OK;
    size_t place_first = h->place_first;
    sayso_status status = hear_place(h, (size_t)(space + 1 - h->words.at), piece.end, false, error);
    const heard_piece *word = h->pieces.at + h->place_first;
    if (h->pieces.n > h->place_first && word->end == piece.end && word->ends_in_number &&
        is_scale(word->last)) {
        h->pieces.at[index].ends_in_number = true;
        h->pieces.at[index].last = word->last;
    }
    h->pieces.n = h->place_first;
    h->place_first = place_first;
    return status;
}

/* Like hear_place(), and finds how each piece may go on. */
static sayso_status hear_pieces(hearer *h, size_t pos, size_t limit, bool all_ends,
                                sayso_error *error)
{
    sayso_status status = hear_place(h, pos, limit, all_ends, error);
    for (size_t i = h->place_first; i < h->pieces.n && status == SAYSO_OK; i++) {
        status = find_scale(h, i, error);
        find_next_place(h, &h->pieces.at[i], limit);
    }
    return status;
}

/* Gives each piece of the place just heard its best way back to the start of the run. */
static void link_place(hearer *h)
{
    heard_piece *pieces = h->pieces.at;
    for (size_t i = h->pieces.n; h->place_first && i-- > h->place_first;)
        if (pieces[i].opening == HEARD_WORD) /* it is the start of something else */
            pieces[i] = pieces[--h->pieces.n];
    size_t word = h->place_first;
    for (size_t i = h->place_first; i < h->pieces.n; i++)
        word = pieces[i].end < pieces[word].end ? i : word;
    for (size_t i = h->place_first; i < h->pieces.n; i++)
        pieces[i].cost = h->place_first ? 0 : PIECE_COST;
    for (uint32_t from = 0; from < h->place_first && word < h->pieces.n; from++) {
        const heard_piece *left = &pieces[from];
        if (!left->cost || left->next_place != pieces[word].start)
            continue;
        for (heard_piece *right = pieces + h->place_first; right < pieces + h->pieces.n; right++) {
            joint j = joint_of(h, left, right, &pieces[word]);
            uint32_t cost = left->cost + PIECE_COST + (j == JOINT_CLOSE);
            if (j == JOINT_ONE || (right->cost && right->cost < cost))
                continue;
            right->is_unsure = right->cost == cost || left->is_unsure || j == JOINT_UNSURE;
            right->cost = cost;
            right->previous = from;
        }
    }
}

/* The nearest place after pos that follows a piece. */
static size_t next_place(const hearer *h, size_t pos)
{
    size_t nearest = SIZE_MAX;
    VEC_EACH (piece, h->pieces)
        if (piece->next_place > pos && piece->next_place < nearest)
            nearest = piece->next_place;
    return nearest;
}

/* Of the pieces that reach furthest, one that ends in a number if any does. */
static heard_piece furthest(const hearer *h)
{
    const heard_piece *best = h->pieces.at;
    VEC_EACH (piece, h->pieces)
        if (piece->end > best->end || (piece->end == best->end && !best->ends_in_number))
            best = piece;
    return *best;
}

/* After a number, "minus" and "plus" are no signs. */
static bool opens_with_operator(const hearer *h, const heard_piece *piece)
{
    return piece->opening == HEARD_SIGN && strchr("+-", heard_written(h, piece).at[0]);
}

/* Whether a piece ends in the tens of a longer number, as "tres euros cuarenta" does before
 * "y seis euros". */
static sayso_status cuts_tens(hearer *h, const heard_piece *last, size_t limit, bool *does,
                              sayso_error *error)
{
    const char *space =
        slice_find_last((slice){h->words.at + last->start, last->end - last->start}, ' ');
    if (last->has_one_field || last->last >= 100 || last->last % 10 || !space)
        return SAYSO_OK;
    sayso_status status = hear_place(h, (size_t)(space + 1 - h->words.at), limit, false, error);
    const heard_piece *whole = h->pieces.at + h->place_first;
    *does = h->pieces.n > h->place_first && whole->end > last->end &&
            leading_value(whole->first) == last->last;
    h->pieces.n = h->place_first;
    return status;
}

/* Whether a piece ends in a number, and another follows it. */
static sayso_status goes_on(hearer *h, const heard_piece *last, size_t limit, bool *does,
                            sayso_error *error)
{
    *does = false;
    if (!last->ends_in_number)
        return SAYSO_OK;
    h->past.after_number = h->origin + skip_spaces(h, last->end, limit);
    sayso_status status = hear_place(h, last->next_place, limit, false, error);
    const heard_piece *next = h->pieces.at + h->place_first;
    *does = h->pieces.n > h->place_first && next->opening != HEARD_WORD &&
            !opens_with_operator(h, next);
    if (*does && (next->is_prefixed || h->past.after_number < h->origin + next->start))
        *does = completes_across(h, last, next, leading_value(next->first));
    h->pieces.n = h->place_first;
    return *does || status != SAYSO_OK ? status : cuts_tens(h, last, limit, does, error);
}

static sayso_status choose(hearer *h, size_t end, sayso_error *error)
{
    const heard_piece *best = NULL;
    bool is_unsure = true;
    VEC_EACH (piece, h->pieces) {
        if (piece->end != end || !piece->cost || (best && best->cost < piece->cost))
            continue;
        is_unsure = piece->is_unsure || (best && best->cost == piece->cost);
        best = piece;
    }
    for (; !is_unsure; best = &h->pieces.at[best->previous]) {
        if (!heard_stays(best) && !VEC_PUSH(h->chosen, (uint32_t)(best - h->pieces.at)))
            return error_memory(error);
        if (best->cost == PIECE_COST)
            break;
    }
    return SAYSO_OK;
}

/* The run is too long to divide. It stays as words, and so does a number after this piece. */
static void give_up(hearer *h, const heard_piece *last)
{
    h->past.after_number = h->origin + last->next_place;
    h->past.is_in_long_run = last->ends_in_number;
}

/* Moves *pos from the start of a run of several pieces to its end. */
static sayso_status divide(hearer *h, size_t *pos, size_t limit, sayso_error *error)
{
    size_t start = *pos;
    h->pieces.n = 0;
    for (size_t place = start, n_places = 1;; n_places++) {
        sayso_status status = hear_pieces(h, place, limit, true, error);
        if (status != SAYSO_OK)
            return status;
        link_place(h);
        heard_piece last = furthest(h);
        *pos = last.end;
        bool does = true;
        place = next_place(h, place);
        if (place >= last.end && (status = goes_on(h, &last, limit, &does, error)) != SAYSO_OK)
            return status;
        if (!does || place == SIZE_MAX)
            return choose(h, last.end, error);
        if (n_places == LIMIT_RUN_WORDS || last.end - start > LIMIT_SPAN_BYTES / 2) {
            give_up(h, &last);
            return SAYSO_OK;
        }
    }
}

sayso_status hear_run(hearer *h, size_t *pos, sayso_error *error)
{
    enum { REACH = 2 * LIMIT_SPAN_BYTES };
    size_t start = *pos;
    size_t limit = h->stop - start > REACH ? start + REACH : h->stop;
    h->pieces.n = 0;
    buf_clear(&h->written);
    sayso_status status = hear_pieces(h, start, limit, false, error);
    if (status != SAYSO_OK || !h->pieces.n)
        return status;
    h->pieces.at->cost = PIECE_COST;
    const heard_piece longest = *h->pieces.at;
    bool follows_number = h->past.after_number && h->past.after_number == h->origin + start;
    bool is_in_long_run = h->past.is_in_long_run && follows_number && longest.opening != HEARD_WORD;
    h->past.is_in_long_run = false;
    if (follows_number ? opens_with_operator(h, &longest)
                       : longest.opening == HEARD_SIGN && heard_stays(&longest))
        return SAYSO_OK; /* the word is an ordinary one, as in "at this point twenty left" */
    bool does = false;
    if (!is_in_long_run && (status = goes_on(h, &longest, limit, &does, error)) != SAYSO_OK)
        return status;
    if (does && longest.end - start <= LIMIT_SPAN_BYTES / 2)
        return divide(h, pos, limit, error);
    *pos = longest.end;
    if (!does && !is_in_long_run)
        return choose(h, longest.end, error);
    give_up(h, &longest);
    return SAYSO_OK;
}

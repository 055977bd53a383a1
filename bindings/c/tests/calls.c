// Usage: calls TABLES DAMAGED, two folders with the game "three" under no-progress=4.
// Or: calls TABLES - <VALUES, which compares the standard game with lines of known values.

#undef NDEBUG
#include <assert.h>
#include <morris.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static MorrisTables tables;
static const MorrisPosition START = {0, 0, 3, 3};

static void *probe_often(void *unused) {
    for (int round = 0; round < 200; round++) {
        MorrisMove moves[9];
        size_t count;
        assert(!morris_rank_moves(&tables, &START, MORRIS_NO_CLOCK, moves, 9, &count, NULL));
        assert(count == 9 && moves[0].from == MORRIS_HAND && moves[0].to == 4 && moves[0].value.plies == 9);
    }
    return unused;
}

static void clocks_count(void) {
    MorrisPosition position = START;
    MorrisMove best;
    MorrisValue value;
    size_t count;
    for (int ply = 0; ply < 6; ply++) {
        assert(!morris_rank_moves(&tables, &position, MORRIS_NO_CLOCK, &best, 1, &count, NULL));
        position = best.after;
    }
    assert(!morris_probe(&tables, &position, 1, &value, NULL) && value.outcome == MORRIS_OUTCOME_WIN && value.plies == 3);
    assert(!morris_probe(&tables, &position, 2, &value, NULL) && value.outcome == MORRIS_OUTCOME_DRAW && value.plies == -1);
}

/* After d7-d6xd2 a1-d1 the man on d6 may not go back to d7, which is point 1. */
static void a_game_keeps_its_ban(void) {
    MorrisTables banning;
    MorrisGame game;
    MorrisMove moves[64];
    MorrisValue value;
    const MorrisMove swing = {.from = 1, .to = 4, .captures = 1 << 19};
    const MorrisMove reply = {.from = 21, .to = 22};
    const MorrisMove back = {.from = 4, .to = 1, .captures = 1 << 22};
    size_t count;
    assert(!morris_open(&banning, "morabaraba", NULL, NULL, NULL));
    assert(!morris_game_open(&game, &banning, "WWW/W.W/.../....../B.B/.B./B.B w 0 0", NULL));
    assert(morris_game_undo(&game, NULL) == MORRIS_STATUS_BAD_INPUT);
    assert(!morris_game_play(&game, &swing, NULL) && !morris_game_play(&game, &reply, NULL));
    assert(morris_game_play(&game, &back, NULL) == MORRIS_STATUS_BAD_INPUT);
    assert(!morris_game_rank_moves(&banning, &game, moves, 64, &count, NULL) && count > 0);
    for (size_t n = 0; n < count; n++) assert(moves[n].from != back.from || moves[n].to != back.to);
    assert(!morris_game_undo(&game, NULL) && !morris_game_play(&game, &reply, NULL));
    assert(morris_game_probe(&tables, &game, &value, NULL) == MORRIS_STATUS_BAD_INPUT);
    assert(!morris_game_close(&game, NULL) && morris_game_play(&game, &reply, NULL));
    assert(!morris_close(&banning, NULL));

    assert(!morris_game_open(&game, &tables, "start moves b2 a1", NULL));
    assert(!morris_game_probe(&tables, &game, &value, NULL) && value.outcome == MORRIS_OUTCOME_WIN);
    assert(!morris_game_close(&game, NULL));
}

static void bad_input_is_refused(const char *damaged) {
    MorrisError error;
    MorrisValue value;
    MorrisTables other;
    size_t count;
    const MorrisPosition wrong[] = {{1, 1, 0, 0}, {1 << 9, 0, 2, 3}, {0, 0, 200, 3}};
    for (int n = 0; n < 3; n++) assert(morris_probe(&tables, &wrong[n], 0, &value, &error) == MORRIS_STATUS_BAD_INPUT);
    assert(morris_probe(NULL, &START, 0, &value, NULL) == MORRIS_STATUS_BAD_INPUT);
    assert(morris_probe(&tables, NULL, 0, &value, NULL) == MORRIS_STATUS_BAD_INPUT);
    assert(morris_probe(&tables, &START, -5, &value, NULL) == MORRIS_STATUS_BAD_INPUT);
    assert(morris_outcome(&tables, &START, NULL, NULL) == MORRIS_STATUS_BAD_INPUT);
    assert(morris_rank_moves(&tables, &START, 0, NULL, 1, &count, NULL) == MORRIS_STATUS_BAD_INPUT);
    assert(morris_open(NULL, NULL, NULL, NULL, NULL) == MORRIS_STATUS_BAD_INPUT);
    assert(morris_open(&other, "chess", NULL, NULL, &error) && strstr(error.message, "chess"));
    assert(morris_close(&other, NULL) == MORRIS_STATUS_BAD_INPUT);

    assert(!morris_open(&other, "three", NULL, damaged, NULL));
    assert(morris_probe(&other, &START, MORRIS_NO_CLOCK, &value, &error) == MORRIS_STATUS_CORRUPT);
    assert(strstr(error.message, "0-0-3-3.wdl"));
    assert(!morris_close(&other, NULL));
    assert(morris_probe(&other, &START, MORRIS_NO_CLOCK, &value, &error) && strstr(error.message, "closed"));
}

static void compare_lines(const char *folder) {
    char board[25], side, word[8], plies[8], found[8];
    unsigned char hands[2];
    int lines = 0;
    assert(!morris_open(&tables, NULL, NULL, folder, NULL));
    for (; scanf("%24s %c %hhu %hhu %7s %7s", board, &side, &hands[0], &hands[1], word, plies) == 6; lines++) {
        uint32_t men[2] = {0, 0};
        for (int point = 0; point < 24; point++) men[board[point] == 'B'] |= (uint32_t)(board[point] != '.') << point;
        const int mover = side == 'b';
        const MorrisPosition position = {men[mover], men[!mover], hands[mover], hands[!mover]};
        const char *words[] = {"unknown", "loss", "draw", "win"};
        MorrisValue value;
        assert(!morris_probe(&tables, &position, MORRIS_NO_CLOCK, &value, NULL));
        snprintf(found, sizeof found, "%hd", (short)value.plies);
        assert(!strcmp(word, words[value.outcome + 2]) && !strcmp(plies, value.plies < 0 ? "-" : found));
    }
    assert(lines > 0 && feof(stdin));
    printf("%d values agree\n", lines);
}

int main(int argc, char **argv) {
    assert(argc == 3);
    if (!strcmp(argv[2], "-")) {
        compare_lines(argv[1]);
    } else {
        pthread_t threads[4];
        assert(!morris_open(&tables, "three", "no-progress=4", argv[1], NULL));
        for (int n = 0; n < 4; n++) assert(!pthread_create(&threads[n], NULL, probe_often, NULL));
        for (int n = 0; n < 4; n++) assert(!pthread_join(threads[n], NULL));
        clocks_count();
        a_game_keeps_its_ban();
        bad_input_is_refused(argv[2]);
    }
    return morris_close(&tables, NULL);
}

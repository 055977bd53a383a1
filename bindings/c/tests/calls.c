// Usage: calls TABLES DAMAGED, two folders with the game "three" under no-progress=4.
// Or: calls TABLES - <VALUES, which compares the standard game with lines of known values.

#undef NDEBUG
#include <assert.h>
#include <morris.h>
#include <poll.h>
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

static void a_game_ends_by_its_draw_rules(void) {
    const char *cycle[] = {"a7-a4", "c5-c4", "a4-a7", "c4-c5"};
    MorrisTables standard;
    MorrisGame game;
    MorrisGameState state;
    MorrisMove move;
    MorrisError error;
    char text[400];
    size_t count, length;
    assert(!morris_open(&standard, NULL, NULL, NULL, NULL));
    assert(!morris_game_open(&game, &standard, "W.W/.../B../.B..W./.../.B./... w 0 0", NULL));
    assert(morris_game_parse_move(&game, "a7-g7", &move, &error) && strstr(error.message, "occupied"));
    for (int ply = 0; ply < 8; ply++) {
        assert(!morris_game_legal_moves(&game, NULL, 0, &count, NULL) && count > 0);
        assert(!morris_game_parse_move(&game, cycle[ply % 4], &move, NULL));
        assert(!morris_game_format_move(&game, &move, text, sizeof text, NULL, NULL) && !strcmp(text, cycle[ply % 4]));
        assert(!morris_game_play(&game, &move, NULL));
    }
    assert(!morris_game_state(&game, &state, NULL) && state.ending == MORRIS_ENDING_REPETITION);
    assert(state.plies == 8 && state.clock == 8 && state.side == MORRIS_SIDE_WHITE);
    assert(!morris_game_legal_moves(&game, NULL, 0, &count, NULL) && count == 0);
    assert(!morris_game_parse_move(&game, cycle[0], &move, NULL));
    assert(morris_game_play(&game, &move, &error) && strstr(error.message, "over"));
    assert(!morris_game_record(&game, text, sizeof text, &length, NULL) && length == strlen(text));
    assert(strstr(text, "4. a4-a7 c4-c5 1/2-1/2"));
    assert(!morris_game_record(&game, text, 4, &count, NULL) && count == length && strlen(text) == 3);
    assert(!morris_game_close(&game, NULL) && !morris_close(&standard, NULL));
}

static void the_perfect_player_wins_in_time(void) {
    MorrisPlayer player;
    MorrisGame game;
    MorrisGameState state;
    MorrisMove move;
    int32_t is_perfect;
    assert(!morris_player_open(&player, &tables, MORRIS_PERFECT, 1, NULL));
    assert(!morris_game_open(&game, &tables, NULL, NULL));
    assert(!morris_player_is_perfect(&player, &game, &is_perfect, NULL) && is_perfect);
    while (!morris_player_choose(&player, &game, MORRIS_USUAL_TIME, NULL, &move, NULL))
        assert(!morris_game_play(&game, &move, NULL));
    assert(!morris_game_state(&game, &state, NULL) && state.plies == 9 && state.side == MORRIS_SIDE_BLACK);
    assert(state.ending == MORRIS_ENDING_TOO_FEW_MEN);
    assert(!morris_game_close(&game, NULL) && !morris_player_close(&player, NULL));
    assert(morris_player_open(&player, &tables, 9, 1, NULL) == MORRIS_STATUS_BAD_INPUT);
    assert(morris_player_close(&player, NULL) == MORRIS_STATUS_BAD_INPUT);
}

static void *request_soon(void *stop) {
    poll(NULL, 0, 100);
    assert(!morris_stop_request(stop, NULL));
    return NULL;
}

/* The search would take weeks, so the test hangs unless the stop, and then the time, ends it. */
static void a_search_can_be_ended(void) {
    MorrisTables standard;
    MorrisPlayer engine, perfect;
    MorrisGame game;
    MorrisStop stop;
    MorrisMove move;
    pthread_t thread;
    assert(!morris_open(&standard, NULL, NULL, NULL, NULL) && !morris_game_open(&game, &standard, NULL, NULL));
    assert(!morris_player_open(&engine, &standard, 8, 1, NULL));
    assert(!morris_player_open(&perfect, &standard, MORRIS_PERFECT, 1, NULL));
    assert(!morris_close(&standard, NULL));
    assert(morris_player_choose(&perfect, &game, 10, NULL, &move, NULL) == MORRIS_STATUS_MISSING);
    assert(!morris_stop_open(&stop, NULL) && !pthread_create(&thread, NULL, request_soon, &stop));
    assert(!morris_player_choose(&engine, &game, UINT32_MAX, &stop, &move, NULL));
    assert(!pthread_join(thread, NULL) && !morris_game_play(&game, &move, NULL));
    assert(!morris_player_choose(&engine, &game, UINT32_MAX, &stop, &move, NULL) && !morris_game_play(&game, &move, NULL));
    assert(!morris_player_choose(&engine, &game, 20, NULL, &move, NULL) && !morris_game_play(&game, &move, NULL));
    assert(!morris_stop_close(&stop, NULL) && morris_stop_request(&stop, NULL) == MORRIS_STATUS_BAD_INPUT);
    assert(!morris_player_close(&engine, NULL) && !morris_player_close(&perfect, NULL));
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
        a_game_ends_by_its_draw_rules();
        the_perfect_player_wins_in_time();
        a_search_can_be_ended();
        bad_input_is_refused(argv[2]);
    }
    return morris_close(&tables, NULL);
}

// Plays a whole game from a pack: the perfect player has White, and the engine at level 3 has Black.
//
//   play FOLDER [VARIANT]

#include <morris.h>
#include <stdio.h>
#include <stdlib.h>

enum { TIME_MS = 500 };

static MorrisError error;

static void check(MorrisStatus status) {
    if (status == MORRIS_STATUS_OK) return;
    fprintf(stderr, "%s\n", error.message);
    exit(1);
}

static const char *result(MorrisGameState state) {
    if (state.ending != MORRIS_ENDING_TOO_FEW_MEN && state.ending != MORRIS_ENDING_BLOCKED) return "A draw";
    return state.side == MORRIS_SIDE_WHITE ? "Black wins" : "White wins";
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fprintf(stderr, "usage: play FOLDER [VARIANT]\n");
        return 2;
    }
    MorrisTables tables;
    MorrisPlayer players[2];
    MorrisGame game;
    MorrisGameState state;
    check(morris_open(&tables, argc > 2 ? argv[2] : "standard", NULL, argv[1], &error));
    check(morris_player_open(&players[MORRIS_SIDE_WHITE], &tables, MORRIS_PERFECT, 1, &error));
    check(morris_player_open(&players[MORRIS_SIDE_BLACK], &tables, 3, 1, &error));
    check(morris_game_open(&game, &tables, "start", &error));

    check(morris_game_state(&game, &state, &error));
    while (state.ending == MORRIS_ENDING_NONE) {
        MorrisMove move;
        char text[64];
        check(morris_player_choose(&players[state.side], &game, TIME_MS, NULL, &move, &error));
        check(morris_game_format_move(&game, &move, text, sizeof text, NULL, &error));
        printf("%s ", text);
        check(morris_game_play(&game, &move, &error));
        check(morris_game_state(&game, &state, &error));
    }
    printf("\n%s after %zu plies\n", result(state), state.plies);

    check(morris_game_close(&game, &error));
    for (int side = 0; side < 2; side++) check(morris_player_close(&players[side], &error));
    check(morris_close(&tables, &error));
}

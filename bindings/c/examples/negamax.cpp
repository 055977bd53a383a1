// A NegaMax search whose leaves are exact wherever a table covers them.
//
//   negamax [FOLDER]

#include <morris.h>

#include <algorithm>
#include <bitset>
#include <cstdio>
#include <stdexcept>
#include <vector>

constexpr int WON = 1000;

class Searcher {
  public:
    explicit Searcher(const char *folder) { check(morris_open(&tables, "standard", nullptr, folder, &error)); }
    Searcher(const Searcher &) = delete;
    ~Searcher() { morris_close(&tables, nullptr); }

    int negamax(const MorrisPosition &position, int depth, int alpha, int beta) {
        MorrisOutcome outcome;
        check(morris_outcome(&tables, &position, &outcome, &error));
        if (outcome != MORRIS_OUTCOME_UNKNOWN) return WON * outcome;
        if (depth == 0) return men(position.mover) + position.mover_hand - men(position.other) - position.other_hand;
        for (const MorrisMove &move : moves(position)) {
            alpha = std::max(alpha, -negamax(move.after, depth - 1, -beta, -alpha));
            if (alpha >= beta) break;
        }
        return alpha;
    }

  private:
    MorrisTables tables{};
    MorrisError error{};

    static int men(uint32_t bits) { return static_cast<int>(std::bitset<32>(bits).count()); }

    void check(MorrisStatus status) const {
        if (status != MORRIS_STATUS_OK) throw std::runtime_error(error.message);
    }

    std::vector<MorrisMove> moves(const MorrisPosition &position) {
        size_t count = 0;
        check(morris_legal_moves(&tables, &position, nullptr, 0, &count, &error));
        std::vector<MorrisMove> list(count);
        check(morris_legal_moves(&tables, &position, list.data(), count, &count, &error));
        return list;
    }
};

int main(int argc, char **argv) try {
    // The mover has a7, d7, g4, b6 and f6, and the other side b4, c4, d1 and d2. No embedded table has
    // nine men, but g4-g7 takes one.
    const MorrisPosition position{1 << 0 | 1 << 1 | 1 << 14 | 1 << 3 | 1 << 5, 1 << 10 | 1 << 11 | 1 << 22 | 1 << 19, 0, 0};
    Searcher searcher(argc > 1 ? argv[1] : nullptr);
    std::printf("score %d\n", searcher.negamax(position, 5, -WON, WON));
} catch (const std::exception &failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}

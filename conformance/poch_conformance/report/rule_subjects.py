"""What each rule of play is about, as a player would put it. A model wrote these.

A rule states an answer, often without a word of its question. These lines are searched with the
rule and never printed. A rule without one is still found by its own text.
"""

_ROWS = """
1.1 number of players; how many people can play; fewest and most players, two to ten people
1.2 which deck of cards is used; standard 52 card deck, Skat or piquet deck; jokers removed
1.3 German and Swiss deck and suits: acorns, bells, leaves; Banner, Unter, Ober, Sau
1.4 size of the deck for the number of players; bigger deck for more players
1.5 order of the cards; highest and lowest card; ace high or low; ten below the jack
1.6 layout of the board; how many compartments or plates there are and what each is for
1.7 how many chips each player starts with; dividing the 100 chips at set-up; spare chips
1.8 how many chips or how much money each player begins with; starting stack
1.9 chips on the board before the game begins
1.10 who deals first, choosing the first dealer; direction of play; forehand, left of the dealer
1.11 versions of the game and their differences; which rules to play by
1.12 variations that cannot be combined
1.13 agreeing on the starting stack or buy-in
2.1 how many chips each player puts into each plate on the board before every deal; ante, blinds
2.2 not enough chips left to ante into all the plates; partial ante
2.3 betting only on the compartments you choose; skipping some plates in the ante
2.4 which compartments may be picked or left out; ante nothing
2.5 still playing after choosing no compartments
2.6 how many cards each player gets; hand size with more players; leftover undealt cards
2.7 the dealer turns over his own top card and keeps it in his hand
2.8 five cards dealt to each player; rest of the deck unused, no drawing or exchanging cards
2.9 cards do not divide evenly; unequal hands, some players get more cards than others
2.10 who owns the face up card; whether it can be picked up, used in a hand or played
2.11 how the trump suit is decided; what trumps are for; the pay suit
2.12 shuffling and cutting the deck between deals
2.13 showing your cards; which cards are hidden or revealed; keeping cards after showing them
2.14 dealing out the whole deck; unequal hands
3.1 winning a plate with the trump ace, king, queen, jack or ten; collecting trumps, first phase
3.2 the deuce or pig wins the ace compartment
3.3 holding both king and queen of trumps; whether it also wins the king and queen plates
3.4 cards needed to win the sequence plate; all of seven, eight and nine of trumps in one hand
3.5 any three trumps in a row as a sequence
3.6 two players both have a sequence or run; the higher one wins
3.7 a single seven, eight or nine wins the sequence plate
3.8 nobody has the trump card for a plate, or it was not dealt; unclaimed chips carry over
3.9 the card turned up for trumps is an ace, king, queen, jack or ten; who gets its plate
3.10 the dealer collects the plate of the card he turns up
3.11 the player due the next card collects the plate of the card turned up
3.12 using the face up card to complete a marriage or sequence
3.13 the face up card does not complete a marriage or sequence
3.14 winning a plate that you did not ante or put chips in
4.1 what counts as a combination; only the best combination in a hand counts
4.2 what beats what, hand rankings; best hand; four of a kind beats three of a kind beats a pair
4.3 higher pair beats lower pair, higher three beats lower three; suits in comparing hands
4.4 nobody has a pair; high card wins the showdown
4.5 poker hands that do not count: two pair, full house, straight, flush
4.6 two players have the same pair; the pair with the trump wins the tie
4.7 two players have the same pair; the kicker or highest additional card breaks the tie
4.8 one hand has more kickers than the other
4.9 who wins a tie; hands exactly equal, kickers too; position or nearest the dealer decides
4.10 who wins a tie; hands exactly equal, kickers too; splitting the pot
4.11 a split pot does not divide evenly; who gets the extra chip
4.12 who leads after a split pot
5.1 who starts the betting; first player to bet or act
5.2 order in which players act in the betting
5.3 opening bet; minimum first bet; how to open the betting
5.4 the first player is forced to open the betting and may not pass
5.5 passing before anyone has bet puts you out
5.6 checking; coming back in after passing; check-raise
5.7 checking in a single round of betting
5.8 folding; chips already bet are lost when you fold, you do not get them back
5.9 what it costs to call, hold or match a bet; paying the difference
5.10 how to raise or outbid; minimum raise, size of a raise; re-raising, number of raises
5.11 where bets are put; which plate the bets go in
5.12 a single round of betting, which ends with the dealer; no second turn after a raise
5.13 being outbid after you have bet; no need to match a later raise
5.14 when the betting ends; players get another turn after a raise; more rounds of betting
5.15 the last player to speak after all the others passed
5.16 winning without betting as the only player left
5.17 the opener raises his own bet after everyone has just called
5.18 needing at least a pair to bet or stay in; bluffing with nothing
5.19 fixed limit; raising one chip at a time
5.20 maximum bet; betting limit or no limit
5.21 betting more chips than you own; betting with no chips
5.22 someone bets more than you have; cannot afford to call and must fold
5.23 someone bets more than you have; calling all in with too few chips
5.24 going all in; betting all your chips
5.25 side pots and main pot; how much an all in player can win
5.26 an uncalled bet or the excess is returned
5.27 an all in player wins the poch plate with the main pot
5.28 betting more than an opponent has; bets limited by the shortest stack
5.29 who wins the betting and what the winner gets; best hand takes the pot; a folded hand
5.30 everyone else folds; nobody calls; the only bettor wins without showing a pair
5.31 who wins the joker or Pocher plate, and the middle plate
5.32 bonus for winning with three or four of a kind; glic and mornifle
5.33 everyone passes or checks, nobody opens; the pot carries over
5.34 who wins the glic compartment for three of a kind
5.35 four of a kind or a folded hand wins the glic compartment
6.1 a player who folded in the betting still plays cards in the last phase
6.2 who plays the first card in the last phase; the winner of the betting starts
6.3 who plays the first card if nobody bet
6.4 playing several cards at once; playing out of turn
6.5 which card starts the playing out; having to start with a seven or ace
6.6 the winner of the betting has no seven or ace to start with
6.7 playing up or down; changing direction between suits or rounds
6.8 who plays the next card; following suit; holding a card back; several cards in a row
6.9 the next card of the suit is missing, nobody has it; a gap
6.10 a suit is complete; who chooses the next suit, and which
6.11 which card begins a new suit
6.12 nobody can start the playing out, as no player has a seven or ace
6.13 how thirty-one is played; adding up cards without going over 31
6.14 a player cannot play without going over 31; passing with a playable card
6.15 card values in thirty-one; what aces and face cards are worth
6.16 nobody can play a card; reaching exactly 31; the count restarts
6.17 how stops is played; next higher card of the same suit
6.18 nobody has the next card or can play; what follows an ace; wrapping around
6.19 taking turns to lay cards from low to high in any suit
6.20 the next player cannot follow the sequence
6.21 which card may start a new sequence; leading any card or the lowest
6.22 who starts the next sequence after a stop
6.23 what the players pay to whoever laid the last card of a sequence
6.24 when the last phase ends; play stops once a player gets rid of all his cards
6.25 being paid for the stop as well as for going out
6.26 what the first player out of cards wins; losers pay a penalty for cards left in hand
6.27 who wins the centre or middle pot; prize for going out
6.28 cannot pay the winner for the cards left; owing more chips than you have
7.1 borrowing chips, credit, going negative; buying back in
7.2 the house takes a rake of unclaimed chips after each hand
7.3 cannot afford the ante for the next round
7.4 a player has lost all his chips
7.5 running out of chips in the middle of a round
7.6 when the game ends; a player runs out of chips or goes bankrupt
7.7 how many rounds are played; how long a game lasts
7.8 what happens after a round; going out does not win the whole game
7.9 who deals next; the dealer rotates
7.10 a player without chips is eliminated and the others continue
7.11 an eliminated player is skipped as dealer
7.12 too few players remain to continue
7.13 chips left on the board at the end of the game go to nobody
7.14 dividing the unclaimed chips on the board at the end of the game
7.15 the house keeps the unclaimed chips at the end of the game
7.16 how to win the game, its goal; the overall winner has the most chips; tie for most chips
"""

RULE_SUBJECTS = dict(row.split(" ", 1) for row in _ROWS.strip().splitlines())

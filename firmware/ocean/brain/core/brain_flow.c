/* The guards and actions that the Flow machine names. dsl/ocean/flow.ts decides when each of them runs. */
#include <string.h>

#include "brain_game.h"
#include "brain_opponent.h"
#include "brain_placer.h"
#include "brain_private.h"
#include "game_board.h"
#include "game_hooks.h"

#define GUARD(name) static bool name(const ocean_flow_t *flow, GAME_UNUSED const ocean_flow_event_t *event)
#define ACTION(name) static void name(ocean_flow_t *flow, GAME_UNUSED const ocean_flow_event_t *event)

static brain_t *brain_of(const ocean_flow_t *flow)
{
    return flow->user;
}

static brain_game_t *game_of(const ocean_flow_t *flow)
{
    return &brain_of(flow)->game;
}

/* Every event from a console starts with its seat, and C lets any member of a union read what they all start with. */
#define STARTS_WITH_SEAT(event)                                                                                        \
    _Static_assert(offsetof(ocean_flow_event_t, value.event.seat) == offsetof(ocean_flow_event_t, value), #event)
STARTS_WITH_SEAT(claim_host);
STARTS_WITH_SEAT(set_rules);
STARTS_WITH_SEAT(choose_board);
STARTS_WITH_SEAT(ask_auto_fleet);
STARTS_WITH_SEAT(commit_fleet);
STARTS_WITH_SEAT(shoot);
STARTS_WITH_SEAT(end_game);
STARTS_WITH_SEAT(choose_next);

static uint8_t sender(const ocean_flow_event_t *event)
{
    return event->value.claim_host.seat;
}

static brain_port_t *senders_port(const ocean_flow_t *flow, const ocean_flow_event_t *event)
{
    return &brain_of(flow)->ports[sender(event)];
}

static bool is_host_away(const ocean_flow_t *flow)
{
    return !brain_of(flow)->ports[flow->context.host].up;
}

GUARD(is_player)
{
    return brain_is_player(brain_of(flow), sender(event));
}

GUARD(may_choose)
{
    return sender(event) == flow->context.host || (is_player(flow, event) && is_host_away(flow));
}

GUARD(may_take_over)
{
    return is_host_away(flow) && (!ocean_flow_is_in(flow, OCEAN_FLOW_IN_GAME) || brain_of(flow)->practice);
}

GUARD(is_placing)
{
    return is_player(flow, event) && !game_of(flow)->sides[sender(event)].ready;
}

GUARD(is_legal_fleet)
{
    const brain_game_t *game = game_of(flow);
    return game_fleet_is_legal(&event->value.commit_fleet.ships, game->size, game->rules.ships_can_touch);
}

GUARD(both_ready)
{
    return game_of(flow)->sides[0].ready && game_of(flow)->sides[1].ready;
}

GUARD(is_legal_shot)
{
    const ocean_flow_shoot_event_t *shot = &event->value.shoot;
    return shot->is_volley == game_of(flow)->rules.salvo &&
           brain_game_may_fire(game_of(flow), shot->seat, &shot->cells);
}

GUARD(is_brains_turn)
{
    return !brain_is_player(brain_of(flow), flow->context.turn);
}

GUARD(is_muted)
{
    return brain_of(flow)->speaker.volume == 0;
}

GUARD(has_shots_in_flight)
{
    return game_of(flow)->volley.landed < game_of(flow)->volley.count;
}

GUARD(is_won)
{
    return brain_game_is_won(game_of(flow));
}

GUARD(keeps_turn)
{
    return game_of(flow)->rules.hit_fires_again && game_of(flow)->volley.shots[0].ship != GAME_NO_SHIP;
}

ACTION(clear_notices)
{
    for (int seat = 0; seat < BRAIN_PORTS; seat++) {
        brain_say_nothing(&brain_of(flow)->ports[seat]);
    }
}

ACTION(keep_rules)
{
    brain_t *brain = brain_of(flow);
    const ocean_rules_t *rules = &event->value.set_rules.rules;
    brain->settings_unsaved = brain->settings_unsaved || memcmp(&brain->settings.rules, rules, sizeof *rules) != 0;
    brain->settings.rules = *rules;
}

ACTION(set_up_game)
{
    brain_t *brain = brain_of(flow);
    const ocean_board_size_t size = event->value.choose_board.size;
    brain->settings_unsaved = brain->settings_unsaved || brain->settings.size != size;
    brain->game.size = brain->settings.size = size;
    brain->game.rules = game_rules_in_force(&brain->settings.rules);
    brain->practice = !brain->ports[1 - flow->context.host].up;
}

static bool place_fleet(brain_t *brain, int seat)
{
    brain_game_t *game = &brain->game;
    game_random_t *random = &brain->ports[seat].placer;
    return brain_place_fleet(&game->sides[seat].ships, game->size, game->rules.ships_can_touch, random) > 0;
}

ACTION(clear_fleets)
{
    brain_t *brain = brain_of(flow);
    brain->round++;
    brain_game_clear_shots(&brain->game);
    for (int seat = 0; seat < BRAIN_PORTS; seat++) {
        brain->game.sides[seat].ships = (ocean_ships_t){0};
        brain->game.sides[seat].ready = !brain_is_player(brain, seat) && place_fleet(brain, seat);
    }
}

ACTION(suggest_fleet)
{
    place_fleet(brain_of(flow), sender(event));
    /* It is owed an answer even if chance has drawn the same fleet again. */
    senders_port(flow, event)->told.fleet = (ocean_fleet_t){0};
}

ACTION(keep_fleet)
{
    brain_side_t *side = &game_of(flow)->sides[sender(event)];
    side->ships = event->value.commit_fleet.ships;
    side->ready = true;
    brain_say_nothing(senders_port(flow, event));
}

ACTION(refuse_fleet)
{
    brain_say(senders_port(flow, event), (ocean_notice_t){.kind = OCEAN_NOTICE_FLEET_REFUSED});
}

ACTION(start_battle)
{
    brain_of(flow)->round++;
    brain_game_clear_shots(game_of(flow));
}

ACTION(take_players_shots)
{
    brain_game_launch(game_of(flow), sender(event), &event->value.shoot.cells);
}

ACTION(take_brains_shots)
{
    brain_game_t *game = game_of(flow);
    const int seat = flow->context.turn;
    ocean_grid_t view;
    brain_game_firing_view(game, seat, view);
    const ocean_targets_t targets =
        brain_opponent_aim(view, &game->rules, brain_game_shots_allowed(game, seat), &brain_of(flow)->aim);
    brain_game_launch(game, seat, &targets);
}

ACTION(refuse_shot)
{
    brain_say(senders_port(flow, event), (ocean_notice_t){.kind = OCEAN_NOTICE_SHOT_REFUSED});
}

ACTION(launch)
{
    brain_speaker_play(brain_of(flow), OCEAN_SOUND_FIRE);
}

ACTION(land_shot)
{
    brain_game_t *game = game_of(flow);
    const brain_shot_t *shot = brain_game_land(game);
    /* Both players hear the speaker, so with Announce off only the game's last shot may sound like a sinking. */
    const bool destroyed = (shot->sinks && game->rules.announce_sunk) || brain_game_is_won(game);
    const ocean_sound_t sound = shot->ship == GAME_NO_SHIP ? OCEAN_SOUND_MISS : OCEAN_SOUND_HIT;
    brain_speaker_play(brain_of(flow), destroyed ? OCEAN_SOUND_DESTROYED : sound);
    brain_say_result(brain_of(flow));
}

ACTION(play_winner)
{
    brain_speaker_play(brain_of(flow), OCEAN_SOUND_WINNER);
}

ACTION(say_who_ended)
{
    const ocean_notice_ended_the_game_t who = {(uint8_t)(sender(event) + 1)};
    brain_say_nothing(senders_port(flow, event));
    brain_say(&brain_of(flow)->ports[1 - sender(event)],
              (ocean_notice_t){OCEAN_NOTICE_ENDED_THE_GAME, .value.ended_the_game = who});
}

static void on_transition(const ocean_flow_t *flow, GAME_UNUSED ocean_flow_state_t from,
                          GAME_UNUSED ocean_flow_state_t to, GAME_UNUSED const ocean_flow_event_t *event)
{
    brain_ports_mark_stale(brain_of(flow));
}

void brain_flow_start(brain_t *brain)
{
    static const ocean_flow_hooks_t hooks = {
        .is_player = is_player,
        .may_choose = may_choose,
        .may_take_over = may_take_over,
        .is_placing = is_placing,
        .is_legal_fleet = is_legal_fleet,
        .both_ready = both_ready,
        .is_legal_shot = is_legal_shot,
        .is_brains_turn = is_brains_turn,
        .is_muted = is_muted,
        .has_shots_in_flight = has_shots_in_flight,
        .is_won = is_won,
        .keeps_turn = keeps_turn,
        .clear_notices = clear_notices,
        .keep_rules = keep_rules,
        .set_up_game = set_up_game,
        .clear_fleets = clear_fleets,
        .suggest_fleet = suggest_fleet,
        .keep_fleet = keep_fleet,
        .refuse_fleet = refuse_fleet,
        .start_battle = start_battle,
        .take_players_shots = take_players_shots,
        .take_brains_shots = take_brains_shots,
        .refuse_shot = refuse_shot,
        .launch = launch,
        .land_shot = land_shot,
        .play_winner = play_winner,
        .say_who_ended = say_who_ended,
        .on_transition = on_transition,
    };
    ocean_flow_start(&brain->flow, &hooks, brain, brain->now);
}

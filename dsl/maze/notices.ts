import { int, strings } from "wirepact";
import { ARTIFACT_MOVES, MAX_NAME_CHARACTERS, PlayerName } from "./world.ts";

const named = { name: PlayerName };

/** What the message rail says. Only an entry's number and arguments cross the wire. */
export const Notice = strings({
  locales: ["ru"],
  entries: {
    // Why a request was refused.
    BadName: { ru: `Нужно имя: от 1 до ${MAX_NAME_CHARACTERS} видимых символов` },
    NameTaken: { ru: "Это имя уже занято" },
    NoFreeSlot: { ru: "Оба места заняты. Дождитесь своей очереди" },
    MatchInProgress: { ru: "Матч ещё не закрыт. Дождитесь нового лобби" },
    NoRoomToObserve: { ru: "На трибуне нет свободных мест" },
    UnknownToken: { ru: "Прошлая сессия закончилась. Войдите заново" },
    DrawnWhileAway: { ru: "Связи не было целую минуту, и забег закончился ничьей" },
    TooFast: { ru: "Не так быстро! Попробуйте через секунду" },
    OwnerOnly: { ru: "Это решает хозяин лобби" },
    NeedTwoPlayers: { ru: "Для забега нужны двое на связи" },
    SetupNeedsAccessPoint: { ru: "Настройка доступна только через точку доступа maze32" },
    BadNetworkName: { ru: "Введите название сети" },
    BadPassword: { ru: "Пароль: от 8 до 63 символов, а для открытой сети — пустой" },
    SaveFailed: { ru: "Не удалось сохранить настройки" },

    // The lobby.
    PlayerJoined: { args: named, ru: "{name} в игре" },
    PlayerLeft: { args: named, ru: "{name} покидает лабиринт" },
    PlayerBack: { args: named, ru: "{name} снова на связи" },
    PlayerTimedOut: { args: named, ru: "{name} так и не выходит на связь" },
    WantsAnother: { args: named, ru: "{name} зовёт на новый забег" },
    NowOwner: { ru: "Теперь вы хозяин лобби" },
    TakenOver: { ru: "Игра продолжается в другой вкладке" },
    Idle: { ru: "Мест мало, и ваше уступили другому. Нажмите, чтобы вернуться" },

    // The match. A player hears only of what they did or saw.
    Go: { ru: "Вперёд! Найдите свой ключ, затем свой выход" },
    WallBroken: { ru: "Изгородь пробита! Сопернику этот лаз тоже открыт" },
    OwnKeyTaken: { ru: "Ваш ключ у вас! Ищите выход на краю лабиринта" },
    RivalKeyTaken: { ru: "Это ключ соперника. Спрячьте его подальше" },
    HandsFull: { ru: "Руки заняты: сначала сбросьте ключ" },
    KeyDropped: { ru: "Ключ сброшен" },
    KeyReturned: { ru: "Встреча! Ваш ключ вернулся к вам" },
    KeySurrendered: { ru: "Встреча! Ключ вернулся к хозяину" },
    KeysSwapped: { ru: "Встреча! Вы обменялись ключами" },
    ArtifactTaken: {
      args: { moves: int(1, ARTIFACT_MOVES) },
      ru: "Зоркий глаз на {moves, plural, one {# ход} few {# хода} many {# ходов} other {# хода}}",
    },
    CompassFound: { ru: "Компас указывает на ваш выход" },
    RivalCompass: { ru: "Чужой компас вам не помощник" },
    ExitLocked: { ru: "Это ваш выход, но нужен ваш ключ" },
    RivalExit: { ru: "Это выход соперника" },
    ExitOpened: { ru: "Выход открыт! Ещё один шаг наружу" },

    // The page says these itself, from its link's phase and from `Status`.
    ConnectionLost: { ru: "Связь потеряна. Переподключаемся…" },
    LeavingOffline: { ru: "Связи нет. Выйдем из игры, как только она вернётся" },
    OutOfDate: { ru: "Игра обновилась. Перезагрузите страницу" },
    WaitingFor: {
      args: { ...named, seconds: int(0, 255) },
      ru: "{name} не на связи. Ждём ещё {seconds, plural, one {# секунду} few {# секунды} many {# секунд} other {# секунды}}",
    },
    NoAnswer: { ru: "Лабиринт не отвечает. Попробуйте ещё раз" },
    LongNetworkName: { ru: "Название сети слишком длинное" },
  },
});

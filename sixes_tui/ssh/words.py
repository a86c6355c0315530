"""What the door says before the game has the screen. The Spanish is machine-translated."""

from enum import Enum


class Say(Enum):
    """Each is the English and the Spanish."""

    WELCOME = (
        "Welcome to Sixes. Your game runs on the host's machine, which holds your hand.\n"
        "To keep your hand to yourself, install Sixes and use `sixes join`.\n",
        "Esto es Seises. Tu partida corre en el equipo del anfitrión, que guarda tu mano.\n"
        "Para que solo tú la conozcas, instala Sixes y usa `sixes join`.\n",
    )
    CODE = (
        "\nYou have no SSH key, so your seat code is {code}\n"
        "Note it down: it gets your seat back if you are cut off.\n",
        "\nNo tienes clave SSH, así que tu código de asiento es {code}\n"
        "Apúntalo: con él recuperas tu asiento si se corta la conexión.\n",
    )
    ASK_CODE = (
        "Press Enter to sit down, or type an earlier seat code: ",
        "Pulsa Intro para sentarte, o escribe un código anterior: ",
    )
    WRONG_CODE = ("No seat has that code.\n", "Ningún asiento tiene ese código.\n")
    ASK_PASSWORD = ("The table's password: ", "Contraseña de la mesa: ")
    WRONG_PASSWORD = ("Wrong password.\n", "Contraseña incorrecta.\n")
    TOO_MANY_TRIES = (
        "Too many tries. Wait a minute and connect again.\n",
        "Demasiados intentos. Espera un minuto y vuelve a conectarte.\n",
    )
    TOO_SLOW = (
        "\nNo answer. Connect again when you are ready.\n",
        "\nNo hay respuesta. Vuelve a conectarte cuando quieras.\n",
    )
    ONLY_THE_GAME = (
        "This door offers a game of Sixes and runs no commands. Connect without one.\n",
        "Esta puerta ofrece una partida de Seises y no ejecuta órdenes. Conéctate sin ninguna.\n",
    )
    NO_TERMINAL = (
        "Sixes needs a terminal. Connect with `ssh -t`.\n",
        "Seises necesita un terminal. Conéctate con `ssh -t`.\n",
    )
    FULL = (
        "The host's machine has no room for another guest.\n",
        "En el equipo del anfitrión no caben más invitados.\n",
    )
    CANNOT_START = (
        "The host's machine could not start your game: {reason}\n",
        "El equipo del anfitrión no pudo iniciar tu partida: {reason}\n",
    )
    REPLACED = (
        "\nYou have taken this seat from another connection.\n",
        "\nHas ocupado este asiento desde otra conexión.\n",
    )
    CLOSED = ("\nThe host has closed the door.\n", "\nEl anfitrión ha cerrado la puerta.\n")

    def in_language(self, language: str, **values: str) -> str:
        english, spanish = self.value
        return str((spanish if language == "es" else english).format(**values))

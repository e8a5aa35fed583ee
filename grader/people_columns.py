"""The headers by which rosters and gradebooks say who a row is about.

Each list is in order of preference. The names that are not English are Moodle's own.
"""

PARTICIPANT = ("Identifier", "Identifiant", "Identificador", "Identificativo")
NUMBER = (
    "SIS User ID",
    "OrgDefinedId",
    "Student ID",
    "ID number",
    "Student number",
    "SID",
    "ID-Nummer",
)
LOGIN = ("SIS Login ID", "Username", "Login", "NetID", "Anmeldename")
EMAIL = ("Email address", "Email", "E-Mail-Adresse", "Adresse de courriel", "Dirección de correo")
NAME = ("Student", "Full name", "Name", "Vollständiger Name", "Nom complet", "Nombre completo")
FIRST = ("First name", "Vorname", "Prénom", "Nombre")
LAST = ("Last name", "Surname", "Nachname", "Nom de famille", "Nom", "Apellido(s)")

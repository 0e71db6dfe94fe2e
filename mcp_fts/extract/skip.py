"""Files that are never read: secrets, clutter, and kinds that hold no document."""

import re

from mcp_fts.config import Settings
from mcp_fts.extract import globs
from mcp_fts.extract.clean.secrets.passwords import names_list
from mcp_fts.extract.formats import UNSTRUCTURED, by_name, extension, uncompressed
from mcp_fts.model.skips import CLUTTER, EXCLUDED, SECRET

_BY_EXTENSION = {
    suffix: rule
    for rule, suffixes in {
        SECRET: "pem p8 p12 pfx pkcs12 ppk jks keystore bks gpg pgp env ovpn keytab kdb kdbx psafe3 1pif "
        "1pux opvault agilekeychain keychain keychain-db keyring kwl enpassbackup wallet tfvars tfstate "
        "kubeconfig secret secrets credentials publishsettings",
        "audio or video": "mp3 m4a m4b m4p aac flac wav aif aiff ogg oga opus wma mid midi amr mp4 m4v mov "
        "avi mkv webm wmv flv mpg mpeg mts m2ts 3gp vob",
        "program": "exe dll msi sys so dylib o a lib obj class jar war pyc pyo pyd whl wasm apk ipa deb rpm "
        "pkg appimage node rlib pdb mo",
        "disk image": "iso img dmg vmdk vdi vhd vhdx qcow2",
        "font": "ttf otf ttc woff woff2 eot pfb",
        "artwork or raw photograph": "svg ico icns cur psd xcf eps emf wmf "
        "raw cr2 cr3 nef arw dng orf raf rw2",
        "database": "db db3 sqlite sqlite3 db-wal db-shm db-journal sqlite-wal sqlite-shm ldb msf",
        "temporary file": "tmp temp swp swo part partial crdownload download",
        "generated file": "map lock",
        "shortcut": "lnk",
        "certificate or signature": "crt cer der csr p7s p7b sig",
    }.items()
    for suffix in suffixes.split()
}

# Where programs keep their secrets. A letter or manual about passwords has another extension.
_DATA = r"(?:json|ya?ml|toml|ini|cfg|conf|xml|properties|csv|tsv)"
_LISTS = r"(?:txt|md|rtf|docx?|odt|xlsx?|ods|pdf|pages|numbers)"
_PASSWORDS = (
    r"(?:passwords?|passw(?:ö|oe|o\u0308|o)rter|passwort(?:liste)?|kennw(?:ö|oe|o\u0308)rter|zugangsdaten)"
)
_BY_NAME = {
    "Office lock file": r"~\$.*|\.~lock\..*",
    "system file": r"\._.*|\.ds_store|thumbs\.db|desktop\.ini|icon\r",
    SECRET: rf"""
        \.env(?:rc|[._-].*)? | .*\.env\.txt | env\.(?:local|dev|development|prod|production|staging|test)
      | id_(?:rsa|dsa|ecdsa|ed25519)(?:[._-].*)?
      | [._](?:netrc|pgpass|npmrc|pypirc|htpasswd|git-credentials|s3cfg|my\.cnf|dockercfg|vault-token)
      | credentials | secrets? | shadow | htpasswd | kubeconfig | login\ data | master\.key | wallet\.dat
      | wp-config\.php | rclone\.conf | (?:auth|logins|tokens?|local\.settings)\.json | token\.txt
      | (?:.*[\W_])?
        (?:credentials?|secrets?|{_PASSWORDS}|service[_-]?account|(?:api|access|private)[_-]?keys?|adminsdk)
        (?:[\W_].*)?\.{_DATA}
      | (?:bitwarden|lastpass|1password|keepass|dashlane|nordpass|enpass).*\.(?:json|csv|xml)
      | (?:(?:my|meine|copy\ of|kopie\ von)[\W_])*(?:{_PASSWORDS}|logins)
        (?:[\W_]*+(?:\d++|copy|kopie|old|alt|new|neu|list|liste)\)?)*(?:\.{_LISTS})?
      | (?:.*[\W_])?zugangsdaten(?:[\W_].*)?\.txt
      | (?:credentials|secrets?|(?:api|private)[\W_]?keys?)\.txt
      | (?:.*[\W_])?(?:recovery|backup)[\W_]codes(?:[\W_].*)?\.txt
    """,
    "certificate or signature": r"smime\.p7s|signature\.asc",
    "temporary file": r".*~",
    "generated file": r"""
        .*\.min\.(?:js|css) | package-lock\.json | pnpm-lock\.yaml | go\.sum
      | maildirfolder | maildirsize | courierimapuiddb
      | dovecot(?:-uidlist|-keywords|-uidvalidity|\.(?:list\.)?index|\.mailbox\.log)(?:\..*)?
    """,
}
_NAMES = re.compile("|".join(f"({pattern})" for pattern in _BY_NAME.values()), re.X | re.S)
_RULES = list(_BY_NAME)
# What programs make and no person writes. Names such as "build" or "target" could be anybody's.
_CLUTTER = frozenset(
    {
        *("node_modules", "bower_components", "__pycache__", "__pypackages__", "site-packages", "__macosx"),
        *("$recycle.bin", "system volume information", "lost+found", "@eadir", "#recycle", "#snapshot"),
    }
)
_CLUTTER_ENDINGS = (".egg-info", ".dist-info", ".app", ".photoslibrary")
_COPY = (".bak", ".backup", ".old", ".orig")


def skip_rule(name: str, settings: Settings) -> str | None:
    """The rule by which a file of this name is never read, if there is one."""
    if (name := uncompressed(name.lower().rpartition("/")[2])).endswith(_COPY):
        name = name.rpartition(".")[0]
    if found := _NAMES.fullmatch(name):
        return _RULES[(found.lastindex or 0) - 1]
    if names_list(name):
        return SECRET
    rule = _BY_EXTENSION.get(extension(name))
    return None if rule not in (None, SECRET) and by_name(name, settings) is UNSTRUCTURED else rule


def is_clutter(folder: str) -> bool:
    return folder.lower() in _CLUTTER or folder.lower().endswith(_CLUTTER_ENDINGS)


def member_rule(path: str, settings: Settings) -> str | None:
    """The rule that skips a file in an archive or a mail: `exclude`, clutter, or a kind of file."""
    *folders, name = path.split("/")
    excluded = globs.matcher(*globs.at_any_depth(settings.exclude))
    if excluded and excluded(path):
        return EXCLUDED
    return CLUTTER if any(map(is_clutter, folders)) else skip_rule(name, settings)

package resp_test

import (
	"testing"

	"github.com/throngdb/throng/server/auth"
)

func TestACL(t *testing.T) {
	t.Parallel()
	s := startThrong(t)
	root, app := s.dial(t), s.dial(t)
	root.script(`
		ACL WHOAMI -> "default"
		MSET app:1 x other y tag:app "@" tag:secret "@" -> +OK
		ACL SETUSER app on >pw ~app:* +@all -> -ERR the first user ends all access without a secret...
		ACL SETUSER root on >pw ~* +@all -> +OK
		PING -> -NOAUTH Authentication required.
		AUTH root wrong -> -WRONGPASS...
		AUTH root pw -> +OK
		ACL SETUSER app on >pw ~app:* ~tag:app +@all -del -@bitmap +getbit -> +OK
		ACL SETUSER app nopass -> -ERR Error in ACL SETUSER modifier 'nopass': every user needs a password
		ACL SETUSER app +nothing -> -ERR Error in ACL SETUSER modifier '+nothing': Unknown command or category name in ACL
		ACL LIST -> *["user app on #` + auth.Hash("pw") + ` resetkeys ~app:* ~tag:app +@all -del -@bitmap +getbit" ...`)
	app.script(`
		GET app:1 -> -NOAUTH...
		HELLO 2 AUTH app pw -> *["server"...
		GET app:1 -> "x"
		GET APP:1 -> -NOPERM No permissions to access a key
		MGET app:1 other -> -NOPERM No permissions to access a key
		GEORADIUS app:g 0 0 1 km STORE other -> -NOPERM No permissions to access a key
		KEYS * -> *["app:1" "tag:app"]
		DBSIZE -> :2
		INFO keyspace -> "# Keyspace\r\ndb0:keys=2\r\n"
		DEL app:1 -> -NOPERM User app has no permissions to run the 'del' command
		SETBIT app:1 1 1 -> -NOPERM...
		GETBIT app:1 1 -> :1
		FLUSHALL -> -NOPERM...
		ACL SETUSER app allkeys -> -NOPERM...
		SEG.COUNT tag:app -> :1
		SEG.COUNT tag:secret -> -ERR line 1, column 1: unknown name "tag:secret"...
		SEG.COUNT other -> -ERR line 1, column 1: unknown name "other"...
		MULTI -> +OK
		GET app:1 -> +QUEUED`)
	root.script("ACL SETUSER app resetkeys -> +OK")
	app.script("EXEC -> *[-NOPERM No permissions to access a key]\nSEG.COUNT tag:app -> -NOPERM...")
	root.script("ACL DELUSER app nobody -> :1")
	app.script("PING -> -NOAUTH...")
}

func TestTokensKeepTheirRights(t *testing.T) {
	t.Parallel()
	s := startThrong(t)
	s.dial(t).script("SETBIT tag:t 1 1 -> :0")
	for right, script := range map[auth.Right]string{
		auth.Count: "SEG.COUNT tag:t -> :1\nSEG.IDS tag:t 0 9 -> -NOPERM...\nGETBIT tag:t 1 -> -NOPERM...\nKEYS * -> -NOPERM...",
		auth.Read:  "GETBIT tag:t 1 -> :1\nSET k v -> -NOPERM...\nMONITOR -> -NOPERM...",
		auth.Write: "SET k v -> +OK\nSET k v GET -> -NOPERM...\nGETDEL k -> -NOPERM...\nFLUSHALL -> -NOPERM...",
	} {
		token := auth.NewToken()
		check(t, s.accounts.Update(string(right), func(a *auth.Account, _ bool) error {
			a.Rights, a.Token = []auth.Right{right}, auth.Hash(token)
			return nil
		}))
		s.dial(t).script("AUTH " + token + " -> +OK\n" + script)
	}
}

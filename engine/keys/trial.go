package keys

// BarsUsers reports whether a value may lose erased users on its way into the key.
func (k *Key) BarsUsers() bool {
	return k.tx.catalog.Erased.Any() && (k.isTag || len(k.tx.followersOf(k.name)) > 0)
}

// DigestWith returns the digest that the key would have with a finished draft.
func (k *Key) DigestWith(d *Draft) uint64 {
	trial := &Key{tx: k.tx, name: k.name, isTag: k.isTag, followers: k.tx.followersOf(k.name), value: d.value}
	trial.value.Derived = true // so that nobody becomes known
	trial.admit()
	return trial.Digest()
}

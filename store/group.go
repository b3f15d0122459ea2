package store

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
)

// A group is the entries of one append, as a file of the log has them:
//
//	uint32     the checksum of all that follows
//	uint64     the size of the entries
//	uint64     the position of the first
//	entries    for each, a uint32 of its length, and its bytes
const groupHeader = 4 + 8 + 8

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func appendGroup(dst []byte, first uint64, entries [][]byte) []byte {
	start := len(dst)
	dst = append(dst, make([]byte, groupHeader)...)
	for _, entry := range entries {
		dst = append(binary.LittleEndian.AppendUint32(dst, uint32(len(entry))), entry...)
	}
	seal(dst[start:], first)
	return dst
}

// seal fills in the header.
func seal(group []byte, first uint64) {
	binary.LittleEndian.PutUint64(group[4:], uint64(len(group)-groupHeader))
	binary.LittleEndian.PutUint64(group[12:], first)
	binary.LittleEndian.PutUint32(group, crc32.Checksum(group[4:], castagnoli))
}

// cutGroup takes off what the header at the start of data says is a group.
func cutGroup(data []byte) (group, rest []byte, sound bool) {
	if len(data) < groupHeader || binary.LittleEndian.Uint64(data[4:]) > uint64(len(data)-groupHeader) {
		return nil, nil, false
	}
	end := groupHeader + binary.LittleEndian.Uint64(data[4:])
	return data[:end], data[end:], binary.LittleEndian.Uint32(data) == crc32.Checksum(data[4:end], castagnoli)
}

// readGroups visits the entries up to the first group that is not whole. Each
// was synced before the next was written, so a crash can tear only the last.
func readGroups(data []byte, visit func(position uint64, entry []byte) error) error {
	for {
		group, rest, sound := cutGroup(data)
		if !sound {
			if _, _, goesOn := cutGroup(rest); goesOn {
				return fmt.Errorf("%w: a write in the middle of the log fails its checksum", ErrDamaged)
			}
			return nil
		}
		position := binary.LittleEndian.Uint64(group[12:])
		for entries := group[groupHeader:]; len(entries) > 0; position++ {
			if len(entries) < 4 || int(binary.LittleEndian.Uint32(entries)) > len(entries)-4 {
				return fmt.Errorf("%w: write %d runs past its group", ErrDamaged, position)
			}
			end := 4 + int(binary.LittleEndian.Uint32(entries))
			if err := visit(position, entries[4:end:end]); err != nil {
				return err
			}
			entries = entries[end:]
		}
		data = rest
	}
}

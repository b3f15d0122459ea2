package store

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
)

// A group is the entries of one append, as a file of the log has them:
//
//	uint32     the checksum of the rest of the header, begun with its offset in the file
//	uint32     the checksum of the entries
//	uint64     their size
//	uint64     the position of the first
//	entries    for each, a uint32 of its length, and its bytes
const groupHeader = 4 + 4 + 8 + 8

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// appendGroup appends a group that is to lie at an offset.
func appendGroup(dst []byte, offset int64, first uint64, entries [][]byte) []byte {
	start := len(dst)
	dst = append(dst, make([]byte, groupHeader)...)
	for _, entry := range entries {
		dst = append(binary.LittleEndian.AppendUint32(dst, uint32(len(entry))), entry...)
	}
	seal(dst[start:], offset, first)
	return dst
}

// seal fills in the header.
func seal(group []byte, offset int64, first uint64) {
	binary.LittleEndian.PutUint32(group[4:], crc32.Checksum(group[groupHeader:], castagnoli))
	binary.LittleEndian.PutUint64(group[8:], uint64(len(group)-groupHeader))
	binary.LittleEndian.PutUint64(group[16:], first)
	binary.LittleEndian.PutUint32(group, crc32.Update(uint32(offset), castagnoli, group[4:groupHeader]))
}

// groupAt returns the group at an offset, if that has a sound header and all its length.
func groupAt(file []byte, offset int) []byte {
	data := file[offset:]
	if len(data) < groupHeader {
		return nil
	}
	size := binary.LittleEndian.Uint64(data[8:])
	if size == 0 || size > uint64(len(data)-groupHeader) ||
		binary.LittleEndian.Uint32(data) != crc32.Update(uint32(offset), castagnoli, data[4:groupHeader]) {
		return nil
	}
	return data[:groupHeader+size]
}

func isWhole(group []byte) bool {
	return group != nil && binary.LittleEndian.Uint32(group[4:]) == crc32.Checksum(group[groupHeader:], castagnoli)
}

// readGroups visits the entries up to the first group that is not whole. Each
// was synced before the next was written, so a crash can tear only the last.
func readGroups(file []byte, visit func(position uint64, entry []byte) error) error {
	for offset := 0; ; {
		group := groupAt(file, offset)
		if offset += len(group); !isWhole(group) {
			for ; offset < len(file); offset++ {
				if groupAt(file, offset) != nil {
					return fmt.Errorf("%w: a write in the middle of the log fails its checksum", ErrDamaged)
				}
			}
			return nil
		}
		position := binary.LittleEndian.Uint64(group[16:])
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
	}
}

package table

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/throngdb/throng/server/files/cell"
)

const (
	secondsPerDay = 24 * 60 * 60
	// julianEpoch is the Julian day of 1970-01-01, from which INT96 times count.
	julianEpoch = 2440588
	localTime   = "2006-01-02T15:04:05.999999999"
)

var errInterval = errors.New("an INTERVAL has no one number; convert the column, or leave it out with --columns")

// parquetRenderer returns what appends a value of that type as canonical text,
// and why that is of no use, if so.
func parquetRenderer(t parquet.Type, int96IsInstant bool) (_ func([]byte, parquet.Value) []byte, flaw error) {
	if converted := t.ConvertedType(); converted != nil && *converted == deprecated.Interval {
		return appendPhysical, errInterval
	}
	if t.Kind() != parquet.Int96 {
		return logicalRenderer(t), nil
	}
	layout := map[bool]string{false: localTime, true: time.RFC3339Nano}[int96IsInstant]
	return func(text []byte, v parquet.Value) []byte {
		n := v.Int96()
		return time.Unix((int64(n[2])-julianEpoch)*secondsPerDay, int64(n[1])<<32|int64(n[0])).UTC().AppendFormat(text, layout)
	}, nil
}

func logicalRenderer(t parquet.Type) func([]byte, parquet.Value) []byte {
	var logical format.LogicalTypeValue
	if l := t.LogicalType(); l != nil {
		logical = l.Value
	}
	switch l := logical.(type) {
	case *format.DateType:
		return func(text []byte, v parquet.Value) []byte {
			return time.Unix(int64(v.Int32())*secondsPerDay, 0).UTC().AppendFormat(text, time.DateOnly)
		}
	case *format.TimestampType:
		if l.IsAdjustedToUTC {
			return timeRenderer(l.Unit, time.RFC3339Nano)
		}
		return timeRenderer(l.Unit, localTime)
	case *format.TimeType:
		return timeRenderer(l.Unit, "15:04:05.999999999")
	case *format.DecimalType:
		return decimalRenderer(int(l.Scale))
	case *format.UUIDType:
		return appendUUID
	case *format.Float16Type:
		return appendHalf
	case *format.IntType:
		if !l.IsSigned {
			return appendUnsigned
		}
	}
	return appendPhysical
}

// parquetOrigin only tells strings from the rest. Dates and booleans show what
// they are by their spelling.
func parquetOrigin(t parquet.Type) cell.Origin {
	if l := t.LogicalType(); l != nil {
		switch l.Value.(type) {
		case *format.DecimalType, *format.Float16Type:
			return cell.TypedNumber
		}
	}
	if t.Kind() == parquet.ByteArray || t.Kind() == parquet.FixedLenByteArray {
		return cell.TypedText
	}
	return cell.TypedNumber
}

func appendPhysical(text []byte, v parquet.Value) []byte {
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(text, v.Boolean())
	case parquet.Int32, parquet.Int64:
		return strconv.AppendInt(text, signed(v), 10)
	case parquet.Float:
		return appendFloat(text, float64(v.Float()), 32)
	case parquet.Double:
		return appendFloat(text, v.Double(), 64)
	default:
		return append(text, v.ByteArray()...)
	}
}

// appendHalf writes a 16-bit float in the fewest digits that tell it from its neighbours.
func appendHalf(text []byte, v parquet.Value) []byte {
	half := int(binary.LittleEndian.Uint16(v.ByteArray()))
	exponent, steps := half>>10&31, half&1023
	step := math.Ldexp(1, max(exponent, 1)-25)
	exact := float64((1-half>>15*2)*(steps+1024*min(exponent, 1))) * step
	switch {
	case exponent == 31 && steps == 0:
		return appendFloat(text, math.Inf(int(exact)), 64)
	case exponent == 31:
		return text
	}
	for digits := 0; exact != math.Trunc(exact); digits++ {
		if short, _ := strconv.ParseFloat(strconv.FormatFloat(exact, 'f', digits, 64), 64); math.Abs(short-exact) < step/2 && (steps > 0 || short == exact) {
			return appendFloat(text, short, 64)
		}
	}
	return appendFloat(text, exact, 64)
}

func signed(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func appendUnsigned(text []byte, v parquet.Value) []byte {
	if v.Kind() == parquet.Int32 {
		return strconv.AppendUint(text, uint64(v.Uint32()), 10)
	}
	return strconv.AppendUint(text, v.Uint64(), 10)
}

func appendUUID(text []byte, v parquet.Value) []byte {
	b := v.ByteArray()
	if len(b) != 16 {
		return hex.AppendEncode(text, b)
	}
	return fmt.Appendf(text, "%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

func timeRenderer(unit format.TimeUnit, layout string) func([]byte, parquet.Value) []byte {
	toTime := func(n int64) time.Time { return time.Unix(0, n) }
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		toTime = time.UnixMilli
	case *format.MicroSeconds:
		toTime = time.UnixMicro
	}
	return func(text []byte, v parquet.Value) []byte {
		return toTime(signed(v)).UTC().AppendFormat(text, layout)
	}
}

func decimalRenderer(scale int) func([]byte, parquet.Value) []byte {
	const maxScale = 76 // that of a 256-bit decimal
	divisor := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(min(scale, maxScale))), nil)
	return func(text []byte, v parquet.Value) []byte {
		n := new(big.Int)
		if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
			n.SetInt64(signed(v))
		} else if b := v.ByteArray(); n.SetBytes(b).BitLen() == 8*len(b) && len(b) > 0 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(n.BitLen()))) // two's complement
		}
		number := new(big.Rat).SetFrac(n, divisor)
		digits, _ := number.FloatPrec()
		return append(text, number.FloatString(digits)...)
	}
}

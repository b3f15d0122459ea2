package export

import (
	"math/big"
	"unsafe"

	"github.com/parquet-go/parquet-go"

	"github.com/throngdb/throng/engine/value"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// parquetColumn is a type that holds every value of an attribute exactly.
type parquetColumn struct {
	node parquet.Node
	// value converts what the service has spelled, which therefore parses. Several
	// row groups call it at once.
	value func(text string) parquet.Value
	level int // the definition level of a value that is there
}

// The widest decimal that common readers take.
const (
	wideDigits = 38
	wideBytes  = 16
)

func newParquetColumn(f field) parquetColumn {
	number, date := f.kind == throngv1.Kind_KIND_NUMBER, f.kind == throngv1.Kind_KIND_DATE
	switch {
	case number && f.digits <= value.MaxDigits:
		node := parquet.Int(64)
		if f.decimals > 0 {
			node = parquet.Decimal(f.decimals, value.MaxDigits, parquet.Int64Type)
		}
		return parquetColumn{node: node, value: func(text string) parquet.Value {
			n, _ := value.ParseNumber(text)
			n, _ = n.Rescale(int32(f.decimals))
			return parquet.Int64Value(n.Mantissa)
		}}
	case number && f.digits <= wideDigits:
		return parquetColumn{node: parquet.Decimal(f.decimals, wideDigits, parquet.FixedLenByteArrayType(wideBytes)), value: wideDecimal(f.decimals)}
	case date && f.hasTimes:
		return parquetColumn{node: parquet.TimestampAdjusted(parquet.Millisecond, false), value: func(text string) parquet.Value {
			t, _ := value.ParseTime(text)
			return parquet.Int64Value(t.Seconds * 1000)
		}}
	case date:
		return parquetColumn{node: parquet.Date(), value: func(text string) parquet.Value {
			t, _ := value.ParseTime(text)
			day, _ := t.Day()
			return parquet.Int32Value(int32(day))
		}}
	}
	return parquetColumn{node: parquet.String(), value: func(text string) parquet.Value {
		return parquet.ByteArrayValue(unsafe.Slice(unsafe.StringData(text), len(text))) // It is only read.
	}}
}

// wideDecimal writes numbers in big-endian two's complement.
func wideDecimal(decimals int) func(string) parquet.Value {
	var powers [wideDigits + 1]*big.Int
	for i := range powers {
		powers[i] = value.Power(i).Num()
	}
	wrap := new(big.Int).Lsh(big.NewInt(1), 8*wideBytes)
	return func(text string) parquet.Value {
		n, _ := value.ParseNumber(text)
		scaled := big.NewInt(n.Mantissa)
		if scaled.Mul(scaled, powers[decimals-int(n.Scale)]); n.Mantissa < 0 {
			scaled.Add(scaled, wrap)
		}
		return parquet.FixedLenByteArrayValue(scaled.FillBytes(make([]byte, wideBytes)))
	}
}

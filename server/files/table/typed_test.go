package table

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
)

var noon = time.Date(2026, 3, 1, 12, 30, 15, 0, time.UTC)

func sampleParquet(t *testing.T) []byte {
	type row struct {
		ID    uint64    `parquet:"id"`
		Name  *string   `parquet:"name,optional"`
		Score float64   `parquet:"score"`
		Price int64     `parquet:"price,decimal(2:10)"`
		Day   int32     `parquet:"day,date"`
		At    time.Time `parquet:"at,timestamp(millisecond)"`
		Tags  []string  `parquet:"tags,list"`
	}
	var data bytes.Buffer
	rows := []row{{1<<64 - 1, new(" ann "), 17850, -1250, 1, noon, []string{"a", "b"}}, {2, nil, 1e17, 300, 0, noon, nil}}
	if err := parquet.Write(&data, rows, parquet.MaxRowsPerRowGroup(1)); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func TestParquet(t *testing.T) {
	data := sampleParquet(t)
	check(t, data, Options{}, "id/name/score/price/day/at/tags "+
		`18446744073709551615/ann/17850/-12.5/1970-01-02/2026-03-01T12:30:15Z/["a","b"] 2//1E+17/3/1970-01-01/2026-03-01T12:30:15Z/`)
	check(t, data[:len(data)-9], Options{}, "!valid parquet file")
}

func TestDamagedParquetIsRefusedOrWhole(t *testing.T) {
	data, random := sampleParquet(t), rand.New(rand.NewPCG(1, 1))
	for range 300 {
		damaged := bytes.Clone(data)
		at := 5 + random.IntN(len(data)/3)
		damaged[at] ^= 1 << random.IntN(8)
		if rows, err := readAll(t, damaged, Options{}); err == nil && len(rows) != 3 {
			t.Fatalf("a flipped bit in byte %d gave %q", at, rows)
		}
	}
}

func TestOtherParquetTypes(t *testing.T) {
	for bits, want := range map[uint16]string{0x2e66: "0.1", 0xc100: "-2.5", 0x7bff: "65504", 0x0001: "0.00000006", 0x3400: "0.25", 0x7e00: "", 0: "0"} {
		if got := appendHalf(nil, parquet.FixedLenByteArrayValue([]byte{byte(bits), byte(bits >> 8)})); string(got) != want {
			t.Errorf("the 16-bit float %#x reads as %s, want %s", bits, got, want)
		}
	}
	type row struct {
		At    deprecated.Int96
		Items []struct{ SKU string } `parquet:",list"`
	}
	for writer, want := range map[string]string{"parquet-mr": "Z", "impala": ""} {
		var data bytes.Buffer
		if err := parquet.Write(&data, []row{{deprecated.Int96{1e9, 0, julianEpoch + 1}, []struct{ SKU string }{{"a"}}}}, parquet.CreatedBy(writer, "1", "")); err != nil {
			t.Fatal(err)
		}
		check(t, data.Bytes(), Options{}, "At/Items.SKU 1970-01-02T00:00:01"+want+`/["a"]`)
	}
}

func TestOtherFormatsAreNamed(t *testing.T) {
	check(t, []byte("<html><body><table>\n<tr><td>1</td></tr>"), Options{List: true}, "!web page")
	check(t, []byte("ARROW1\x00\x00"), Options{}, "!Feather")
}

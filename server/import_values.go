package server

import (
	"cmp"
	"context"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/engine/value"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func stageTable(ctx context.Context, staged *engine.Import, rows *throngv1.TableRows) error {
	columns, columnsErr := importedColumns(rows.GetColumns())
	order, orderErr := importedColumns(rows.GetOrder())
	if err := cmp.Or(columnsErr, orderErr); err != nil {
		return err
	}
	return staged.AddTable(ctx, importedIDs(rows.GetIds()), columns, order)
}

func stageEvents(ctx context.Context, staged *engine.Import, rows *throngv1.EventRows) error {
	times, timesErr := importedTimes(rows.GetTimes())
	amounts, amountsErr := importedNumbers(rows.GetAmounts())
	if err := cmp.Or(timesErr, amountsErr); err != nil {
		return err
	}
	return staged.AddEvents(ctx, engine.EventRows{
		IDs: importedIDs(rows.GetIds()), Events: rows.GetEvents(), EventIndexes: rows.GetEventIndexes(),
		Times: times, Amounts: amounts, Distinct: rows.GetDistinct(), Source: rows.GetSource(), PartOf: rows.GetPartOf(),
	})
}

func importedColumns(wire []*throngv1.Column) ([]engine.Column, error) {
	columns := make([]engine.Column, len(wire))
	for i, c := range wire {
		kind, kindErr := engineKind(c.GetKind())
		numbers, numbersErr := importedNumbers(c.GetNumbers())
		times, timesErr := importedTimes(c.GetTimes())
		points, pointsErr := importedPoints(c.GetPoints())
		if err := cmp.Or(kindErr, numbersErr, timesErr, pointsErr); err != nil {
			return nil, err
		}
		columns[i] = engine.Column{
			Name: c.GetName(), Kind: kind, Missing: c.GetMissing(),
			Texts: c.GetTexts().GetValues(), TextIndexes: c.GetTexts().GetIndexes(), Numbers: numbers, Times: times, Points: points,
		}
	}
	return columns, nil
}

// importedEnum narrows an enum whose numbers are the engine's, which checks them.
func importedEnum[Own ~uint8, Wire ~int32](wire Wire) (Own, error) {
	if Wire(Own(wire)) != wire {
		return 0, invalidf("%T has no value %d", wire, wire)
	}
	return Own(wire), nil
}

func importedNumbers(wire *throngv1.Numbers) ([]value.Number, error) {
	mantissas, scales := wire.GetMantissas(), wire.GetScales()
	if len(scales) > 0 && len(scales) != len(mantissas) {
		return nil, invalidf("%d numbers have %d scales", len(mantissas), len(scales))
	}
	numbers := make([]value.Number, len(mantissas))
	for i, mantissa := range mantissas {
		numbers[i].Mantissa = mantissa
	}
	for i, scale := range scales {
		numbers[i].Scale = scale
	}
	return numbers, nil
}

func importedTimes(wire *throngv1.Times) ([]value.Time, error) {
	seconds, forms := wire.GetSeconds(), wire.GetForms()
	if len(forms) != 1 && len(forms) != len(seconds) {
		return nil, invalidf("%d times have %d forms", len(seconds), len(forms))
	}
	times := make([]value.Time, len(seconds))
	for i := range times {
		form, err := importedEnum[value.TimeForm](forms[min(i, len(forms)-1)])
		if err != nil {
			return nil, err
		}
		times[i] = value.Time{Seconds: seconds[i], Form: form}
	}
	return times, nil
}

func importedPoints(wire *throngv1.Points) ([]value.Point, error) {
	latitudes, longitudes := wire.GetLatitudes(), wire.GetLongitudes()
	if len(latitudes) != len(longitudes) {
		return nil, invalidf("%d latitudes have %d longitudes", len(latitudes), len(longitudes))
	}
	points := make([]value.Point, len(latitudes))
	for i := range points {
		points[i] = value.Point{Lat: latitudes[i], Lon: longitudes[i]}
	}
	return points, nil
}

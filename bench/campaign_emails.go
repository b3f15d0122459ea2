package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

const profileHeader = "id,email,x"

// appendProfile writes a user's row. No two have the same address.
func (b *bench) appendProfile(line []byte, user int) []byte {
	drawn := draw(b.seed).at(user)
	line = append(strconv.AppendInt(line, int64(user), 10), ',')
	line = append(strconv.AppendUint(line, drawn, 36), "@example.com,"...)
	return strconv.AppendUint(line, drawn%100_000, 10)
}

// profile returns the fields of that row.
func (b *bench) profile(user int) []string {
	return strings.Split(string(b.appendProfile(nil, user)), ",")
}

// emailCampaign looks for one address among a tenth of the users.
func emailCampaign(ctx context.Context, b *bench) error {
	file, fileErr := b.writeCSV(profileHeader, b.users/10, b.appendProfile)
	dir, dirErr := b.tempDir()
	if err := errors.Join(fileErr, dirErr); err != nil {
		return err
	}
	if _, err := b.throng(ctx, "--db", dir, "import", file, "--id", "id"); err != nil {
		return err
	}
	db, scanning, err := b.openBoth(dir)
	if err != nil {
		return err
	}
	for _, expression := range []string{"x > 7777", "email = '" + b.profile(1)[1] + "'"} {
		if _, err := awaitIndex(ctx, db, expression); err != nil {
			return err
		}
	}
	var questions []question
	someone := b.profile(b.users / 20)
	for _, condition := range []string{"email = '" + someone[1] + "'", "x = " + someone[2], "x < 45001"} {
		questions = append(questions, question{condition, []string{
			"SELECT count() FROM users WHERE " + condition,
			"SELECT countIf(" + condition + ") FROM users",
		}})
	}
	return b.raceCampaign(ctx, db, campaign{
		title: "E-mail addresses",
		data:  fmt.Sprintf("%d users, each with an address of their own", b.users/10),
		tables: []string{fmt.Sprintf(
			"CREATE TABLE users ENGINE = Memory AS SELECT * FROM file(%s, CSVWithNames, 'email String, x UInt32')", sqlText(file))},
		questions: questions,
		scanning:  scanning,
	})
}

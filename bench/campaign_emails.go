package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"
)

const importBudget = "256MiB"

// appendProfile writes a user's row of id,email,x. No two have the same address.
func (b *bench) appendProfile(line []byte, user int) []byte {
	drawn := draw(b.seed).at(user)
	line = append(strconv.AppendInt(line, int64(user), 10), ',')
	line = append(strconv.AppendUint(line, drawn, 36), "@example.com,"...)
	return strconv.AppendUint(line, drawn%100_000, 10)
}

// emailCampaign imports at two sizes, to show how memory grows, and queries the larger.
func emailCampaign(ctx context.Context, b *bench) error {
	imports := [][]string{{"Rows", "Seconds", "Server's peak MB", "Command's peak MB"}}
	var file, dir string
	for _, users := range []int{b.users / 100, b.users / 10} {
		var err error
		if file, err = b.writeCSV("id,email,x", users, b.appendProfile); err != nil {
			return err
		}
		if dir, err = b.tempDir(); err != nil {
			return err
		}
		err = b.scope(func() error {
			s, err := b.serve(ctx, dir, "--memory", importBudget)
			if err != nil {
				return err
			}
			c, err := b.throng(ctx, "--server", s.address, "import", file, "--id", "id")
			imports = append(imports, []string{strconv.Itoa(users), figure(c.elapsed.Seconds()), figure(peakMB(s.cmd)), figure(c.peakMB)})
			return err
		})
		if err != nil {
			return err
		}
	}

	db, err := b.open(dir)
	if err != nil {
		return err
	}
	var questions []question
	someone := strings.Split(string(b.appendProfile(nil, b.users/20)), ",")
	for _, condition := range []string{"email = '" + someone[1] + "'", "x = " + someone[2], "x < 45001"} {
		questions = append(questions, question{condition, []string{
			"SELECT count() FROM users WHERE " + condition,
			"SELECT countIf(" + condition + ") FROM users",
		}})
	}
	err = b.raceCampaign(ctx, db, campaign{
		title: "E-mail addresses",
		data:  fmt.Sprintf("%d users, each with an address of their own", b.users/10),
		tables: []string{fmt.Sprintf(
			"CREATE TABLE users ENGINE = Memory AS SELECT * FROM file(%s, CSVWithNames, 'email String, x UInt32')", sqlText(file))},
		questions: questions,
	})
	if err != nil {
		return err
	}
	b.printf("\nOne import of `id,email,x` from CSV, into `throng serve --memory %s`:\n", importBudget)
	b.printTable(imports)
	return nil
}

"""A small AlphaZero in PyTorch. It learns from funjin's self-play, and then plays its untrained self.

python examples/alphazero.py --game chu --out net.pt
funjin tournament --game chu "usi:python examples/alphazero.py --usi net.pt,timeout=120" random --games 2
"""

import argparse
import copy
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

import funjin

WIDTH = 32
BATCH = 128


class Network(nn.Module):  # type: ignore[misc, unused-ignore]
    """It scores only the legal moves, each from the features of its origin and its destination."""

    def __init__(self, game: funjin.Game) -> None:
        super().__init__()
        self.table = torch.from_numpy(game.action_table()).long()
        planes = len(game.plane_names) + len(game.attack_plane_names)
        self.body = nn.Sequential(nn.Linear(planes, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU())
        self.origin = nn.Linear(WIDTH, WIDTH)
        self.value = nn.Linear(WIDTH, 1)

    def forward(self, planes: NDArray[np.uint8], legal_actions: NDArray[np.int64]) -> tuple[Any, Any]:
        cells = self.body(torch.from_numpy(planes).flatten(2).transpose(1, 2).float())  # [positions, cells, WIDTH]
        legal = torch.from_numpy(legal_actions)
        routes = self.table[legal]
        rows = torch.arange(len(planes))[:, None]
        logits = (self.origin(cells[rows, routes[..., 0]]) * cells[rows, routes[..., 3]]).sum(-1)
        return logits.masked_fill(legal < 0, -1e9), self.value(cells.mean(1)).tanh().squeeze(1)


def learn(network: Network, optimizer: torch.optim.Optimizer, samples: dict[str, NDArray[Any]]) -> float:
    """Go through the samples twice, and return the mean loss."""
    counts = np.diff(samples["legal_offsets"])
    is_legal = np.arange(counts.max()) < counts[:, None]
    legal, policy = np.full(is_legal.shape, -1), np.zeros(is_legal.shape, np.float32)
    legal[is_legal], policy[is_legal] = samples["legal_actions"], samples["policy"]

    losses = []
    for batch in torch.cat([torch.randperm(len(legal)), torch.randperm(len(legal))]).split(BATCH):
        rows = batch.numpy()
        logits, values = network(samples["planes"][rows], legal[rows])
        policy_loss = nn.functional.cross_entropy(logits, torch.from_numpy(policy[rows]))
        loss = 0.02 * policy_loss + nn.functional.mse_loss(values, torch.from_numpy(samples["value"][rows]))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    return float(np.mean(losses))


def train(game: funjin.Game, network: Network, args: argparse.Namespace) -> None:
    untrained = copy.deepcopy(network)
    optimizer = torch.optim.AdamW(network.parameters(), lr=3e-3)
    play = funjin.SelfPlay(torch.no_grad()(network), game, args.envs, sims=args.simulations, observation="attacks")
    for generation in range(1, args.generations + 1):
        print(f"generation {generation}: loss {learn(network, optimizer, play.run(args.plies)):.3f}", flush=True)
    torch.save(network.state_dict(), args.out)

    players = {
        name: funjin.Search.for_matches(torch.no_grad()(net), game, sims=args.simulations, observation="attacks")
        for name, net in [("trained", network), ("untrained", untrained)]
    }
    score = funjin.tournament(game, players, args.games, max_plies=200, adjudicate=True)["pairings"][0]
    print("against its untrained self: {score:.0%} ({score_low:.0%} to {score_high:.0%})".format(**score))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--game", default="chu")
    for flag, default in {"generations": 40, "envs": 64, "plies": 32, "simulations": 16, "games": 40}.items():
        parser.add_argument(f"--{flag}", type=int, default=default)
    parser.add_argument("--out", default="net.pt")
    parser.add_argument("--usi", metavar="FILE", help="do not train, but play with these weights as a USI engine")
    args = parser.parse_args()

    torch.manual_seed(0)
    game = funjin.Game(args.game)
    network = Network(game)
    if args.usi:
        network.load_state_dict(torch.load(args.usi))
        funjin.serve_usi(torch.no_grad()(network), game, simulations=args.simulations, observation="attacks")
    else:
        train(game, network, args)


if __name__ == "__main__":
    main()
